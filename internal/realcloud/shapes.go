package realcloud

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	// fixedSegment is a part of a path that is no id.
	fixedSegment = regexp.MustCompile(`^([a-z_-]*|k8s)$`)
	// enumKey names the fields whose values are compared. Of all others, only the type is.
	enumKey   = regexp.MustCompile(`^(status|state|vmState|type|code|errorCode|command|protocol|assignee_type)$`)
	enumValue = regexp.MustCompile(`^[\w -]{0,48}$`)
	// freeMap names the objects whose keys are data.
	freeMap = regexp.MustCompile(`^(labels|annotations|headers)$`)
)

// shapes sums up the answers of one API by route and status. It keeps no value but those of enums.
type shapes struct {
	mu     sync.Mutex
	routes map[string]map[int]shape
}

// shape holds the fields of some answers, by place.
type shape map[string]*field

type field struct {
	// count is how often it occurred, and objects how often as an object.
	count, objects int
	// forms are its JSON types, or an enum's values.
	forms map[string]bool
}

// routeOf gives a method and a path with * for each id or name.
func routeOf(e exchange) string {
	segments := strings.Split(e.path, "/")
	for i, segment := range segments {
		if !fixedSegment.MatchString(segment) || i > 0 && segments[i-1] == "rrsets" {
			segments[i] = "*"
		}
	}
	return e.method + " " + strings.Join(segments, "/")
}

func formOf(key string, value any) string {
	switch value := value.(type) {
	case nil:
		return "null"
	case bool:
		return "a flag"
	case json.Number:
		return "a number"
	case []any:
		return "a list"
	case string:
		if enumKey.MatchString(key) && enumValue.MatchString(value) {
			return strconv.Quote(value)
		}
		return "a string"
	default:
		return "an object"
	}
}

func (s *shapes) add(e exchange) {
	s.mu.Lock()
	defer s.mu.Unlock()
	route := routeOf(e)
	if s.routes == nil {
		s.routes = map[string]map[int]shape{}
	}
	if s.routes[route] == nil {
		s.routes[route] = map[int]shape{}
	}
	if s.routes[route][e.status] == nil {
		s.routes[route][e.status] = shape{}
	}
	fields := s.routes[route][e.status]
	walk("", "", e.answer, func(place, key string, value any) bool {
		if fields[place] == nil {
			fields[place] = &field{forms: map[string]bool{}}
		}
		f := fields[place]
		f.count, f.forms[formOf(key, value)] = f.count+1, true
		if _, isObject := value.(map[string]any); isObject {
			f.objects++
		}
		return !freeMap.MatchString(key)
	})
}

// differences words all that these answers have and the simulator's never had, or lack and those always had.
func (s *shapes) differences(simulator *shapes) (lines []string) {
	for route, answers := range s.routes {
		expected := simulator.routes[route]
		for status, got := range answers {
			var found []string
			switch want := expected[status]; {
			case expected == nil:
				found = []string{"the simulator was never asked this" + got.errorCodes()}
			case want == nil:
				found = []string{
					fmt.Sprintf("the simulator answers %v%s", slices.Sorted(maps.Keys(expected)), got.errorCodes()),
				}
			default:
				found = got.differences(want)
			}
			for _, difference := range found {
				lines = append(lines, fmt.Sprintf("`%s` %d: %s", route, status, difference))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func (s shape) errorCodes() string {
	for _, place := range []string{".error.code", ".messages[].errorCode"} {
		if s[place] != nil {
			return "; the error code is " + either(s[place].forms)
		}
	}
	return ""
}

func (s shape) differences(want shape) (found []string) {
	for place, got := range s {
		if want[place] == nil {
			// Of a list that the simulator left empty, or of an object that it lacks, one line says enough.
			if want[parentOf(place)] != nil {
				found = append(found, fmt.Sprintf("`%s` is %s; the simulator has none", place, either(got.forms)))
			}
			continue
		}
		novel := maps.Clone(got.forms)
		if maps.DeleteFunc(novel, func(form string, _ bool) bool { return want[place].forms[form] }); len(novel) > 0 {
			usual := either(want[place].forms)
			found = append(found, fmt.Sprintf("`%s` is %s; the simulator has %s", place, either(novel), usual))
		}
	}
	for place := range want {
		if place != "" && !strings.HasSuffix(place, "[]") && !want.lacks(place) && s.lacks(place) {
			found = append(found, fmt.Sprintf("`%s` is missing; the simulator always has it", place))
		}
	}
	return found
}

// lacks reports whether a field was missing from an object that could hold it.
func (s shape) lacks(place string) bool {
	parent := s[parentOf(place)]
	return parent != nil && parent.objects > 0 && (s[place] == nil || s[place].count < parent.objects)
}

func parentOf(place string) string {
	if list, isItem := strings.CutSuffix(place, "[]"); isItem {
		return list
	}
	return place[:max(strings.LastIndex(place, "."), 0)]
}

func either(forms map[string]bool) string {
	return strings.Join(slices.Sorted(maps.Keys(forms)), " or ")
}
