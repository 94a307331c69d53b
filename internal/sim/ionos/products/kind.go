package products

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// api describes one product's API.
type api struct {
	title string
	// base is where it is served: a path at api.ionos.com, or a host with an optional path, after a slash.
	// In a host, * stands for each of the regions.
	base    string
	regions []string
	// usualRegion is where a provider looks if no location is given, unless that is Frankfurt. [tests]
	usualRegion string
	// takesPasswords is set if Basic authentication works. The others take only tokens. [report]
	takesPasswords bool
	style
	kinds []kind
	// routes are those that the kinds do not give, by method and path, with * for the id of a parent.
	routes map[string]route
}

// route answers a request. The items are those that the path names, outermost first.
type route func(c call, named ...*item) (kernel.Response, *refusal)

// style is how an API words progress.
type style struct {
	stateField, messageField string
	states                   map[phase]string
	// The statuses of a create, an update and a delete. A 200 to a delete carries the object.
	created, updated, deleted int
}

// polled is the style of most APIs [sdk], with the statuses that some of them document. [docs]
func polled(stateField, messageField, updatingState string) style {
	return style{
		stateField, messageField,
		map[phase]string{
			ready: "AVAILABLE", creating: "PROVISIONING", updating: updatingState, deleting: "DESTROYING",
			failed: "FAILED",
		},
		http.StatusCreated, http.StatusOK, http.StatusAccepted,
	}
}

// clustered is the style of the older database APIs. [spec]
func clustered(creatingState, updatingState string) style {
	s := polled("state", "", updatingState)
	s.states[creating], s.created, s.deleted = creatingState, http.StatusOK, http.StatusOK
	return s
}

// Where the regional APIs have hosts. [sdk]
var (
	frankfurt  = []string{"de/fra"}
	europe     = []string{"de/fra", "de/txl", "es/vit", "fr/par", "gb/lhr"}
	usual      = slices.Concat(europe, []string{"us/ewr", "us/las", "us/mci"})
	everywhere = slices.Concat(usual, []string{"gb/bhx"})
)

// How long a create takes at speed 1, at least. No source gives a measured time. [assumed]
const (
	clusterTime  = 8 * time.Minute
	gatewayTime  = 4 * time.Minute
	pipelineTime = 50 * time.Second
	childTime    = 5 * time.Second
)

// putRule says what a PUT to an id that does not exist does.
type putRule int

const (
	putUpdatesOnly putRule = iota
	putCreates             // as IONOS's own clients rely on [tests]
	putMayCreate           // as documented, though those clients POST [sdk]
)

// paging is how a collection is split into pages.
type paging int

const (
	byOffset paging = iota
	endless         // by offset, with a link to the next page even past the end [report]
	byToken
	unpaged
)

// kind describes one noun of a product.
type kind struct {
	name, apiType string
	// segment names its collection in a path, below an item of the kind parent if that is set.
	segment, parent string
	// named is the property that names an item, if not "name". With byName, paths hold it in place of the id.
	named  string
	byName bool
	fields []field
	// methods are the writes that it takes. A kind with none is made by the cloud.
	methods string
	put     putRule
	// barePatch is set if a PATCH has no "properties" around its body, and repeatsID if a PUT has the id in it.
	barePatch, repeatsID bool
	// silentDelete answers a delete with 202 and no body, whatever the API's style. [sdk]
	silentDelete bool
	paging       paging
	// filters maps the parameters of a list to paths in an answer.
	filters      map[string]string
	exactFilters bool
	// takes is zero for a kind whose writes are done within their answer.
	takes     time.Duration
	stateless bool
	// needsReadyParent refuses writes while the parent is made or deleted. With busiesParent, each makes it BUSY.
	needsReadyParent, busiesParent bool
	holdsData, free                bool
	// restartsOn names the properties whose change interrupts the service. [assumed]
	restartsOn []string
	network    *network
	// catalogue, if set, gives the items, which are the same for all contracts.
	catalogue []props

	// storedAs, if set, is the kind of an older API that holds the same items. The two functions translate.
	storedAs             string
	toStored, fromStored func(props) props

	// check may refuse a create or an update, and may normalise it. accept runs once it is accepted.
	check  func(change) *refusal
	accept func(change)
	// flaw is why accepted work will end as FAILED, or "".
	flaw func(*item) string
	// finish runs when a create or an update has ended.
	finish func(s Scope, it *item, was phase)
	// release may refuse a delete; removed runs as the item goes.
	release func(Scope, *item) *refusal
	removed func(Scope, *item)
	// decorate adds to an answer what follows from elsewhere, and reveal what only a create's answer has.
	decorate, reveal func(c call, it *item, answer props)
	// addresses are those by which clients reach an item, besides the ones in its LANs.
	addresses func(*item) []string
	// pointsTo gives the addresses that an item leads clients to, which are not its own.
	pointsTo func(*item) []string
	// serves reports whether clients can use an item, if they do. One in a LAN always serves.
	serves func(*item) bool
	// guards names the protections that an item has.
	guards func(*item) []string
	// loaded works out what no answer says of an item in a twin.
	loaded func(*loader, *item)

	api *api
}

func (k *kind) nameField() string { return cmp.Or(k.named, "name") }
func (k *kind) noun() string      { return strings.ReplaceAll(k.name, "_", " ") }
func (k *kind) stored() *kind     { return kinds[cmp.Or(k.storedAs, k.name)] }

func (k *kind) children() (found []*kind) {
	for i := range k.api.kinds {
		if child := &k.api.kinds[i]; child.parent == k.name {
			found = append(found, child)
		}
	}
	return found
}

func (k *kind) allows(method string) bool { return slices.Contains(strings.Fields(k.methods), method) }

// own gives stored properties in the words of this kind.
func (k *kind) own(stored props) props {
	if k.fromStored != nil {
		return k.fromStored(stored.With(nil))
	}
	return stored.With(nil)
}

const (
	patched   = "POST PATCH DELETE"
	replaced  = "POST PUT DELETE"
	unchanged = "POST DELETE"
)

// endpoint is an API in one region, which is empty for an API that serves all.
type endpoint struct {
	*api
	prefix, region string
}

var (
	kinds = map[string]*kind{}
	// storedKinds has parents before their children.
	storedKinds []string
	endpoints   []endpoint
)

// Filled here, not where they are declared, because hooks look kinds up.
func init() {
	for _, a := range []api{
		postgresAPI(), postgresV2API(), mongoAPI(), mariaAPI(), inMemoryAPI(), inMemoryV2API(), kafkaAPI(), dnsAPI(),
		registryAPI(), certificateAPI(), vpnAPI(), nfsAPI(), cdnAPI(), loggingAPI(), monitoringAPI(), accessKeyAPI(),
		autoscalingAPI(),
	} {
		for i := range a.kinds {
			k := &a.kinds[i]
			if k.api, kinds[k.name] = &a, k; k.storedAs == "" {
				storedKinds = append(storedKinds, k.name)
			}
		}
		if a.regions == nil {
			endpoints = append(endpoints, endpoint{&a, a.base, ""})
		}
		for _, region := range a.regions {
			prefix := strings.Replace(a.base, "*", strings.ReplaceAll(region, "/", "-"), 1)
			endpoints = append(endpoints, endpoint{&a, prefix, region})
		}
	}
}

// Prefixes are the URL paths of the APIs. None comes after one that it begins with.
func Prefixes() []string {
	prefixes := lists.Each(endpoints, func(e endpoint) string { return e.prefix })
	slices.Sort(prefixes)
	slices.Reverse(prefixes)
	return prefixes
}

// Kinds names what a client can create.
func Kinds() []string {
	return lists.Where(storedKinds, func(name string) bool { return kinds[name].methods != "" })
}
