package check

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

const (
	expectFile = "expect.json"
	expectKeys = "keep, plan_error, apply_error, plan_warning and no_request"
	// maxExpectBytes limits the size of that file.
	maxExpectBytes = 1 << 20
)

// expectation is what a version's expect.json asks for. A nil pattern asks for nothing.
type expectation struct {
	keep                                          []string
	planError, applyError, planWarning, noRequest *pattern
}

// pattern ignores case, and takes a run of white space for one space.
type pattern struct {
	text string
	re   *regexp.Regexp
}

// squeeze also composes accents, as the engines do with every string.
func squeeze(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

func (p *pattern) matches(text string) bool { return p.re.MatchString(squeeze(text)) }

func (p *pattern) UnmarshalJSON(data []byte) (err error) {
	if json.Unmarshal(data, &p.text) != nil {
		return errors.New("it must be a pattern in quotes")
	}
	if p.text = squeeze(p.text); p.text == "" {
		return errors.New(`the pattern is empty: leave the key out, or write "." to match anything`)
	}
	p.re, err = regexp.Compile("(?i)" + p.text)
	return err
}

func readExpectation(path string) (expectation, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return expectation{}, nil
	} else if err != nil {
		return expectation{}, err
	}
	defer file.Close()
	content, err := io.ReadAll(
		io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxExpectBytes+1))
	if err != nil {
		return expectation{}, err
	}
	expect, err := parseExpectation(content)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		path = fmt.Sprintf("%s:%d", path, 1+bytes.Count(content[:syntax.Offset], []byte("\n")))
	}
	if err != nil {
		return expectation{}, fmt.Errorf("%s: %w", path, err)
	}
	return expect, nil
}

func parseExpectation(content []byte) (expectation, error) {
	var expect expectation
	if len(content) > maxExpectBytes {
		return expect, fmt.Errorf("the file is larger than %d bytes", maxExpectBytes)
	}
	if err := json.Unmarshal(content, new(json.RawMessage)); err != nil {
		return expect, fmt.Errorf("not valid JSON: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return expect, fmt.Errorf("the file must hold an object, with any of the keys %s", expectKeys)
	}
	fields := map[string]any{
		"keep": &expect.keep, "plan_error": &expect.planError, "apply_error": &expect.applyError,
		"plan_warning": &expect.planWarning, "no_request": &expect.noRequest,
	}
	for seen := map[string]bool{}; decoder.More(); {
		token, _ := decoder.Token() // The syntax is known to be right.
		written, _ := token.(string)
		key := strings.ToLower(strings.TrimSpace(written))
		if fields[key] == nil {
			return expect, fmt.Errorf("unknown key %q: the keys are %s", written, expectKeys)
		}
		if seen[key] {
			return expect, fmt.Errorf("the key %q is there twice", key)
		}
		seen[key] = true
		if err := decoder.Decode(fields[key]); err != nil && key == "keep" {
			return expect, errors.New(`"keep" must be a list of addresses, such as ["hcloud_server.web"]`)
		} else if err != nil {
			return expect, fmt.Errorf("%q: %w", key, err)
		}
	}
	for i, address := range expect.keep {
		expect.keep[i] = norm.NFC.String(strings.TrimSpace(address))
	}
	if expect.planError != nil && expect.applyError != nil {
		return expect, errors.New(
			`"plan_error" and "apply_error" rule each other out: a version whose plan fails is not applied`)
	}
	return expect, nil
}
