package ionos

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// origins is what a twin knows of the live contract besides its entities.
type origins struct {
	// Taken holds the ids and addresses that entities came with.
	Taken map[string]bool `json:"taken"`
	// Words holds, by the name of a property, the live values that the simulator would refuse.
	// A property that it does not know has an entry with none.
	Words map[string][]string `json:"words"`
	// Answers are those that the twin repeats, by path.
	Answers map[string]any `json:"answers"`
}

// loader turns a capture into a contract. An overlay keeps what an entity's properties cannot hold.
type loader struct {
	scope
	capture *kernel.Capture
	notes   twin.Notes
	loaded  []*entity
	nics    map[string]*entity
}

// Load implements [kernel.Loader].
func (w *world) Load(env *kernel.Env, capture *kernel.Capture) []string {
	ordered := *env
	ordered.Conditions = kernel.Conditions{Switches: map[string]bool{shuffled: false, backupUnitBusy: false}}
	l := &loader{scope: scope{w, &ordered}, capture: capture}
	w.Origins = origins{Taken: map[string]bool{}, Words: map[string][]string{}, Answers: map[string]any{}}
	for path, raw := range capture.Answers {
		var answer any
		if json.Unmarshal(raw, &answer) == nil {
			w.Origins.Answers[path] = answer
		}
	}
	l.loadBelow(root, "")
	l.loadLabels()
	reserved := map[string]bool{}
	for _, block := range l.members("ipblock") {
		for _, ip := range block.Props.Strs("ips") {
			reserved[ip] = true
		}
	}
	for _, e := range l.loaded {
		l.loadLinks(e)
		l.infer(e, reserved)
	}
	l.learnCatalogue()
	return slices.Concat(l.notes.Sentences, l.products().Load(capture), w.Storage.Load(capture))
}

// loadBelow loads the collections of an entity, which the capture holds under its escaped path.
func (l *loader) loadBelow(owner *entity, path string) {
	for _, r := range owner.kind().relations {
		if !r.surveyed() || r.home != nil {
			continue
		}
		for _, raw := range l.capture.Lists[path+"/"+r.segment] {
			var answer props
			_ = json.Unmarshal(raw, &answer) // What is no object has no id.
			if e := l.loadEntity(owner, r, answer.Str("id"), answer); e != nil {
				l.loadBelow(e, path+"/"+r.segment+"/"+url.PathEscape(e.ID))
			}
		}
	}
}

func (l *loader) loadEntity(owner *entity, r relation, id string, answer props) *entity {
	collection := owner.Path + "/" + r.segment
	if id == "" || l.Entities.Get(collection+"/"+id) != nil {
		l.notes.Add("an item of %s has no id of its own, so the twin lacks it", collection)
		return nil
	}
	metadata := answer.Child("metadata")
	e := l.insert(r.kind, owner, collection, id, answer.Child("properties").With(nil))
	e.Created, _ = time.Parse(time.RFC3339, metadata.Str("createdDate")) // The overlay keeps any other text.
	e.Modified, _ = time.Parse(time.RFC3339, metadata.Str("lastModifiedDate"))
	state := metadata.Str("state")
	if e.kind().style == stateful || e.Kind == "k8s_node" {
		e.State = state
	}
	if !slices.Contains([]string{"", "AVAILABLE", "INACTIVE", "ACTIVE", "READY"}, state) {
		l.notes.AddFrozen(e.spoken(), state)
	}
	l.Origins.Taken[id] = true
	l.learn(e.kind().fields, e.Props)
	l.keepOverlay(e, answer)
	l.loaded = append(l.loaded, e)
	return e
}

func (e *entity) spoken() string {
	if noun := strings.ReplaceAll(e.Kind, "_", " "); e.title() != "" {
		return fmt.Sprintf("%s %q", noun, e.title())
	}
	return strings.TrimPrefix(e.Path, "/")
}

// keepOverlay leaves out links, which follow the endpoint.
func (l *loader) keepOverlay(e *entity, answer props) {
	modelled := object{
		"id": e.ID, "type": e.kind().apiType, "href": nil,
		"metadata": l.metadata(e), "properties": l.renderProps(e.kind().fields, e.Props),
	}
	e.Overlay = twin.Compare(modelled, answer).Without("href").Without("id")
	if e.kind().methods != "" {
		noun := strings.ReplaceAll(e.Kind, "_", " ")
		l.notes.AddUnknown(noun, e.Overlay)
		l.notes.AddUnknown(noun, e.Overlay["properties"].Within)
	}
}

// learn takes in the values of live properties, so that writes can repeat them and picks avoid them.
func (l *loader) learn(fields []field, p props) {
	for name, value := range p {
		if f, known := fieldNamed(fields, name); known {
			l.learnValue(f, value)
		} else if _, seen := l.Origins.Words[name]; !seen {
			l.Origins.Words[name] = []string{}
		}
	}
}

func (l *loader) learnValue(f field, value any) {
	switch nested := value.(type) {
	case nil:
	case []any:
		for _, item := range nested {
			l.learnValue(f.ofItems(), item)
		}
	case object:
		if f.fields != nil {
			l.learn(f.fields, nested)
		}
	default:
		text := wire.Text(value)
		if _, isText := value.(string); isText && (f.name == "mac" || parseRange(text).IsValid()) {
			l.Origins.Taken[strings.ToLower(text)] = true
		}
		if f.parse == nil || slices.Contains(l.Origins.Words[f.name], text) {
			return
		}
		if _, problem := f.parse(value); problem != "" {
			l.Origins.Words[f.name] = append(l.Origins.Words[f.name], text)
		}
	}
}

func (f field) ofItems() field {
	if f.element != nil {
		return *f.element
	}
	return output(f.name)
}

// learnCatalogue lets writes name what the live catalogue offers.
func (l *loader) learnCatalogue() {
	for _, location := range l.members("location") {
		l.learnValue(locationField(), location.ID)
		for _, family := range l.offeredFamilies(location.ID) {
			l.learnValue(choice("cpuFamily", cpuFamilies...), family)
		}
	}
	for _, version := range l.liveVersions() {
		l.learnValue(versionField(), version)
	}
}

func (l *loader) loadLabels() {
	owners := map[string]*entity{}
	for _, e := range l.loaded {
		owners[e.kind().apiType+"/"+e.ID] = e
	}
	for _, raw := range l.capture.Lists[allLabelsPath] {
		var answer props
		_ = json.Unmarshal(raw, &answer) // What is no object has no owner.
		p := answer.Child("properties")
		owner := owners[p.Str("resourceType")+"/"+p.Str("resourceId")]
		if owner == nil ||
			!slices.ContainsFunc(owner.kind().relations, func(r relation) bool { return r.kind == "label" }) {
			l.notes.Add("the twin lacks the labels of %s %s", p.Str("resourceType"), p.Str("resourceId"))
			continue
		}
		for _, name := range []string{"resourceType", "resourceId", "resourceHref"} { // Only the list of all has them.
			delete(p, name)
		}
		l.loadEntity(owner, labels, p.Str("key"), answer)
	}
}

func (l *loader) loadLinks(e *entity) {
	for _, r := range lists.Where(e.kind().relations, func(r relation) bool { return r.home != nil }) {
		for _, raw := range l.capture.Lists[e.Path+"/"+r.segment] {
			var named struct{ ID string }
			_ = json.Unmarshal(raw, &named) // What has no id is not found.
			if member := l.referred(e, r, named.ID); member != nil {
				l.join(e.Path+"/"+r.segment, member)
			} else {
				l.notes.Add("the twin lacks the link from %s to %s/%s", e.spoken(), r.segment, named.ID)
			}
		}
	}
}

// referred finds what a collection of references names. NICs have no collection of their own in a data center.
func (l *loader) referred(owner *entity, r relation, id string) *entity {
	if r.kind != "nic" {
		return l.find(r.home(owner) + "/" + id)
	}
	if l.nics == nil {
		l.nics = map[string]*entity{}
		for _, nic := range l.members("nic") {
			l.nics[nic.ID] = nic
		}
	}
	return l.nics[id]
}

// infer works out what the simulator keeps of an entity's past, which no answer shows.
func (l *loader) infer(e *entity, reserved map[string]bool) {
	switch e.Kind {
	case "volume":
		server := l.serverOf(e) // Every server was loaded before the first volume.
		if server == nil {
			return
		}
		delete(e.Props, "bootServer") // It follows from the link.
		isFirst := l.below(server, "volumes")[0] == e
		if e.Props.Str("type") == "DAS" || serverType(server.Props) == "GPU" && isFirst {
			e.Props[builtIn] = true
		}
	case "nic":
		ips, lan := e.Props.Strs("ips"), l.lan(e, e.Props["lan"])
		if len(ips) == 1 && lan != nil && !reserved[ips[0]] &&
			(!isPrivate(ips[0]) || within(ips[0], lan.Props.Str("ipv4CidrBlock"))) {
			e.Picked = []string{"ips"}
		}
	case "k8s_cluster":
		l.notes.Add("the kubeconfig of %s is not read, so the twin makes one up", e.spoken())
	}
}
