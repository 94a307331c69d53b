package export

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"golang.org/x/text/unicode/norm"

	"github.com/settle/settle/internal/lists"
)

// mostRunes keeps an address readable on one line.
const mostRunes = 60

// name gives each written object a label that is unique in its type. Objects of one name are
// told apart by their parents, and then by a number.
func (p *project) name() {
	written := lists.Where(p.objects, (*object).isWritten)
	namesakes := map[key][]*object{}
	for _, o := range lists.Where(written, (*object).hasName) {
		name := key{typeName: o.declared.Type, value: label(o, o.Name)}
		namesakes[name] = append(namesakes[name], o)
	}
	for _, all := range namesakes {
		for _, o := range all {
			o.ambiguous = len(all) > 1
		}
	}
	for _, o := range written {
		o.label = label(o, o.words())
	}
	labels := newLabels(lists.Each(written, (*object).address))
	for _, o := range written {
		o.label = strings.TrimPrefix(labels.unique(o.address()), o.declared.Type+".")
	}
}

// hasName reports whether an object is known by a name of its own, and not by what it links.
func (o *object) hasName() bool {
	_, named := o.Object["name"]
	return named && o.Name != ""
}

// words are what an object is called, as its user wrote them.
func (o *object) words() string {
	if o.hasName() && !o.ambiguous {
		return o.Name
	}
	words := lists.Each(o.namedAfter(), (*object).words)
	for _, attribute := range lists.Without(o.declared.Identity, "id") {
		if number, plain := o.Object[attribute].(int64); plain && typesOf(o.declared, attribute) == nil {
			words = append(words, text(number))
		}
	}
	return strings.Join(slices.Compact(append(words, o.Name)), " ")
}

// namedAfter are an object's nearest parents, and for a link between two objects also its other end.
func (o *object) namedAfter() []*object {
	ends := o.parents()
	for _, l := range o.links {
		if !o.hasName() && len(o.links) == 2 && !l.nested && l.to.hasName() && !slices.Contains(ends, l.to) {
			ends = append(ends, l.to)
		}
	}
	for _, end := range ends {
		ends = lists.Without(ends, end.parents()...)
	}
	return ends
}

// label makes an identifier of any text. Letters of all scripts stay.
func label(o *object, words string) string {
	parts := strings.FieldsFunc(norm.NFKC.String(strings.ToLower(words)), func(r rune) bool {
		if r < utf8.RuneSelf {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}
		return !unicode.In(r, unicode.L, unicode.M, unicode.Nd) || !hclsyntax.ValidIdentifier("a"+string(r)) ||
			unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
	})
	runes := []rune(strings.Join(parts, "_"))
	if len(runes) == 0 || !unicode.IsLetter(runes[0]) {
		runes = append([]rune(noun(o.declared.Type)+"_"), runes...)
	}
	return strings.TrimRight(string(runes[:min(len(runes), mostRunes)]), "_")
}

// noun is a type less its provider's name.
func noun(typeName string) string {
	_, rest, _ := strings.Cut(typeName, "_")
	return rest
}

// labels hands out unique names. A number is never added so that it takes a name which something else wants.
type labels struct {
	wanted map[string]bool
	last   map[string]int
}

func newLabels(wanted []string) labels {
	l := labels{map[string]bool{}, map[string]int{}}
	for _, name := range wanted {
		l.wanted[name] = true
	}
	return l
}

func (l labels) unique(name string) string {
	if l.last[name]++; l.last[name] == 1 {
		return name
	}
	for ; ; l.last[name]++ {
		if numbered := fmt.Sprintf("%s_%d", name, l.last[name]); !l.wanted[numbered] && l.last[numbered] == 0 {
			l.last[numbered] = 1
			return numbered
		}
	}
}
