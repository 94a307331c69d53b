package twin

import "fmt"

// Notes collects sentences on what a twin does not model, each once. The zero value is empty.
type Notes struct {
	Sentences []string
	said      map[string]bool
}

// Add records a sentence.
func (n *Notes) Add(format string, args ...any) {
	if n.said == nil {
		n.said = map[string]bool{}
	}
	if sentence := fmt.Sprintf(format, args...); !n.said[sentence] {
		n.said[sentence], n.Sentences = true, append(n.Sentences, sentence)
	}
}

// AddUnknown records the fields of a kind that an overlay only repeats.
func (n *Notes) AddUnknown(kind string, overlay Overlay) {
	for _, field := range overlay.Unknown() {
		n.Add("the field %q of a %s is shown as it was read, and has no effect", field, kind)
	}
}

// AddFrozen records a state that the simulator does not go on from by itself.
func (n *Notes) AddFrozen(object, state string) {
	n.Add("%s was %s when it was read, and shows that until it is changed", object, state)
}
