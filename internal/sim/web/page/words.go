package page

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/sim/kernel"
)

func title(o kernel.Object) string { return cmp.Or(o.Name, o.ID) }

var initialism = regexp.MustCompile(`\b(ip|ssh|dns|ptr|iso|lan|nic|nat)\b`)

func words(kind string) string {
	return initialism.ReplaceAllStringFunc(strings.ReplaceAll(kind, "_", " "), strings.ToUpper)
}

func counts(objects []kernel.Object) string {
	byKind := map[string]int{}
	for _, object := range objects {
		byKind[words(object.Kind)]++
	}
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		part := fmt.Sprintf("%d %s", byKind[kind], kind)
		if byKind[kind] > 1 {
			part = plural(part)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " · ")
}

func plural(noun string) string {
	if strings.HasSuffix(noun, "x") {
		return noun + "es"
	}
	return noun + "s"
}
