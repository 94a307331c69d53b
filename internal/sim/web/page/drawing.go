package page

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

var (
	// areas hold other objects, and accessories are drawn on what they are attached to.
	areaKinds      = []string{"network", "subnet", "datacenter", "lan"}
	accessoryKinds = []string{"primary_ip", "floating_ip", "volume"}
)

// denseFrom is the number of cards from which each shows only its name until it is opened.
const denseFrom = 40

// area is a network, a subnet, a data center or a LAN.
type area struct {
	Key, Kind, Name, Range string
	// Facts are in sight once the heading is opened.
	Facts []fact
	Cards []card
	Areas []*area
}

type drawing struct {
	Areas []*area
	Dense bool
}

// sheet is a view, indexed for drawing.
type sheet struct {
	key     string
	objects map[kernel.Ref]kernel.Object
	// children are by parent, and neighbours by link in either direction.
	children, neighbours map[kernel.Ref][]kernel.Object
}

func refOf(o kernel.Object) kernel.Ref { return kernel.Ref{Kind: o.Kind, ID: o.ID} }

// keyOf finds an object again after a redraw, wherever it has moved.
func (s sheet) keyOf(o kernel.Object) string { return s.key + " " + o.Kind + " " + o.ID }

func isArea(kind string) bool      { return slices.Contains(areaKinds, kind) }
func isAccessory(kind string) bool { return slices.Contains(accessoryKinds, kind) }

func newSheet(key string, objects []kernel.Object) sheet {
	s := sheet{key, map[kernel.Ref]kernel.Object{}, map[kernel.Ref][]kernel.Object{}, map[kernel.Ref][]kernel.Object{}}
	for _, o := range objects {
		s.objects[refOf(o)] = o
	}
	for _, o := range objects {
		if o.Parent != nil {
			s.children[*o.Parent] = append(s.children[*o.Parent], o)
		}
		for _, link := range o.Links {
			if other, exists := s.objects[link]; exists {
				s.neighbours[link] = append(s.neighbours[link], o)
				s.neighbours[refOf(o)] = append(s.neighbours[refOf(o)], other)
			}
		}
	}
	return s
}

func (s sheet) draw(objects []kernel.Object) drawing {
	objects = inReadingOrder(objects)
	var d drawing
	areas := map[kernel.Ref]*area{}
	for _, o := range objects {
		if isArea(o.Kind) {
			areas[refOf(o)] = &area{
				Key: s.keyOf(o), Kind: words(o.Kind), Name: title(o),
				Range: strings.Join(lists.Without(o.Addresses, o.Name), " "),
				Facts: append([]fact{{"id", o.ID}}, settingsOf(o)...),
			}
		}
	}
	outside, cards := &area{Name: "In no network"}, 0
	for _, o := range objects {
		own, parent := areas[refOf(o)], areas[parentOf(o)]
		switch {
		case own != nil && parent != nil:
			parent.Areas = append(parent.Areas, own)
		case own != nil:
			d.Areas = append(d.Areas, own)
		case s.hasCard(o):
			cards++
			places := s.places(o)
			for _, place := range places {
				areas[place].Cards = append(areas[place].Cards, s.card(o))
			}
			if home := cmp.Or(parent, outside); len(places) == 0 {
				home.Cards = append(home.Cards, s.card(o))
			}
		}
	}
	if len(outside.Cards) > 0 {
		d.Areas = append(d.Areas, outside)
	}
	d.Dense = cards >= denseFrom
	return d
}

func parentOf(o kernel.Object) kernel.Ref { return *cmp.Or(o.Parent, &kernel.Ref{}) }

// hasCard is false for what is drawn as a part of something else.
func (s sheet) hasCard(o kernel.Object) bool {
	if parent, exists := s.objects[parentOf(o)]; exists && !isArea(parent.Kind) {
		return false
	}
	return !isAccessory(o.Kind) || len(s.neighbours[refOf(o)]) == 0
}

// withParts is an object and all that it contains, such as a server's NICs and their rules.
func (s sheet) withParts(o kernel.Object) []kernel.Object {
	all := []kernel.Object{o}
	for _, part := range s.children[refOf(o)] {
		all = append(all, s.withParts(part)...)
	}
	return all
}

// places are the areas that an object is attached to. In a network, its address gives the subnet.
func (s sheet) places(o kernel.Object) []kernel.Ref {
	var places []kernel.Ref
	for _, part := range s.withParts(o) {
		for _, link := range part.Links {
			if _, exists := s.objects[link]; !exists || !isArea(link.Kind) {
				continue
			}
			if i := slices.IndexFunc(s.children[link], func(subnet kernel.Object) bool {
				return isArea(subnet.Kind) &&
					slices.ContainsFunc(part.Addresses, func(ip string) bool { return holds(subnet, ip) })
			}); i >= 0 {
				link = refOf(s.children[link][i])
			}
			if !slices.Contains(places, link) {
				places = append(places, link)
			}
		}
	}
	return places
}

func holds(subnet kernel.Object, address string) bool {
	ip, _ := netip.ParseAddr(address) // No range contains the zero address.
	return slices.ContainsFunc(subnet.Addresses, func(text string) bool {
		prefix, err := netip.ParsePrefix(text)
		return err == nil && prefix.Contains(ip)
	})
}

var number = regexp.MustCompile(`\d+`)

// readingKey sorts node-2 before node-10.
func readingKey(name string) string {
	return number.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
}

// inReadingOrder sorts by kind and name.
func inReadingOrder(objects []kernel.Object) []kernel.Object {
	keys := make(map[kernel.Ref]string, len(objects))
	for _, o := range objects {
		keys[refOf(o)] = o.Kind + " " + readingKey(title(o))
	}
	return slices.SortedStableFunc(slices.Values(objects), func(a, b kernel.Object) int {
		return strings.Compare(keys[refOf(a)], keys[refOf(b)])
	})
}
