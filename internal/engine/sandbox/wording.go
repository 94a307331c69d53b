package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/config"
)

var commentLine = regexp.MustCompile(`(?m)^\s*(#|//).*$`)

// wording is all the text in which a value can be written. The variables' values come
// first, then the root and then the other modules, since that is the order in which they count.
func (b *Sandbox) wording(calls []*config.Call) string {
	texts := slices.Concat(b.options.Variables, engine.Only(b.Session.Env, "TF_VAR_"))
	files, _ := filepath.Glob(filepath.Join(b.Session.Dir, "*.tfvars")) // At worst none is found.
	inJSON, _ := filepath.Glob(filepath.Join(b.Session.Dir, "*.tfvars.json"))
	files = append(files, inJSON...)
	for _, option := range b.options.Variables {
		if file, named := strings.CutPrefix(option, "-var-file="); named {
			file, _ = fromDir(b.Session.Dir, file)
			files = slices.Insert(files, 0, file)
		}
	}
	for _, module := range modulesOf(calls) {
		for _, file := range module.Files {
			files = append(files, file.Path)
		}
	}
	for _, file := range files {
		content, _ := os.ReadFile(file) // The engine reports a file that it needs and cannot read.
		texts = append(texts, string(content))
	}
	return commentLine.ReplaceAllString(strings.Join(texts, "\n"), "")
}

// locationMentions match a location that is assigned to something, by provider.
var locationMentions = map[engine.Provider]*regexp.Regexp{
	engine.Hcloud:     regexp.MustCompile(`[=:]\s*"?(fsn1|nbg1|hel1|ash|hil|sin)\b`),
	engine.Ionoscloud: regexp.MustCompile(`[=:]\s*"?((?:de|es|fr|gb|us)/[a-z]{3})\b`),
}

// likelyLocation is where to assume an object of which nothing says where it is, or "".
func likelyLocation(wording, source string) string {
	provider, _ := engine.ProviderOf(source)
	if match := locationMentions[provider].FindStringSubmatch(wording); match != nil {
		return match[1]
	}
	return ""
}
