package buckets

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// element is a part of an XML document. A nil one is empty.
type element struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

// parse drops name spaces, and the white space between elements.
func parse(document []byte) (*element, *refusal) {
	root := &element{}
	if xml.Unmarshal(document, root) != nil {
		return nil, errMalformed
	}
	root.tidy()
	return root, nil
}

func (e *element) tidy() {
	if e.XMLName.Space = ""; len(e.Children) > 0 {
		e.Text = ""
	}
	for _, child := range e.Children {
		child.tidy()
	}
}

func branch(name string, children ...*element) *element {
	return &element{XMLName: xml.Name{Local: name}, Children: children}
}

func leaf(name string, value any) *element {
	if moment, isTime := value.(time.Time); isTime {
		value = moment.UTC().Format("2006-01-02T15:04:05.000Z")
	}
	return &element{XMLName: xml.Name{Local: name}, Text: fmt.Sprint(value)}
}

func (e *element) add(children ...*element) *element {
	e.Children = append(e.Children, children...)
	return e
}

// all returns the elements at a path below this one.
func (e *element) all(path ...string) (found []*element) {
	if e == nil {
		return nil
	}
	if len(path) == 0 {
		return []*element{e}
	}
	for _, child := range e.Children {
		if child.XMLName.Local == path[0] {
			found = append(found, child.all(path[1:]...)...)
		}
	}
	return found
}

func (e *element) has(path ...string) bool { return len(e.all(path...)) > 0 }

func (e *element) texts(path ...string) []string {
	return lists.Each(e.all(path...), func(found *element) string { return found.Text })
}

// text is that of the first element at a path, or "".
func (e *element) text(path ...string) string { return append(e.texts(path...), "")[0] }

func (e *element) String() string {
	document, _ := xml.Marshal(e) // Names and texts always marshal.
	return string(document)
}

func answer(status int, contentType, body string) kernel.Response {
	return kernel.Response{Status: status, Header: http.Header{"Content-Type": {contentType}}, Body: []byte(body)}
}

func answerXML(document string) kernel.Response {
	return answer(http.StatusOK, "application/xml", xml.Header+document)
}

func answerEmpty(status int) kernel.Response {
	return kernel.Response{Status: status, Header: http.Header{}}
}
