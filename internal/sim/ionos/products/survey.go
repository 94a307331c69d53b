package products

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
)

// In a capture, these follow an endpoint's prefix. The second is there if the contract lacks the product.
const (
	versionsPath = "/versions"
	lackingPath  = "/lacking"
)

// visit reads one endpoint. Visits run side by side, so that a host out of reach holds up no other.
type visit struct {
	endpoint
	get     twin.Fetch
	lists   map[string][]props
	answers map[string]props
	// troubles say why something could not be read. Once the visit is over, it sends nothing more.
	troubles []string
	over     bool
}

// Survey adds the objects of all products to a capture, each collection under its path in the simulator.
// What cannot be read is a gap, and never an error.
func Survey(ctx context.Context, s *twin.Survey) {
	if s.Failed() {
		return
	}
	visits := lists.Each(endpoints, func(e endpoint) *visit {
		return &visit{endpoint: e, get: s.Get, lists: map[string][]props{}, answers: map[string]props{}}
	})
	var running sync.WaitGroup
	for _, v := range visits {
		running.Go(func() { v.run(ctx) })
	}
	running.Wait()
	s.Fail(ctx.Err())
	for _, v := range visits {
		for path, items := range v.lists {
			for _, answer := range items {
				conceal(s, object(answer))
				s.Keep(v.prefix+path, answer)
			}
		}
		for path, answer := range v.answers {
			s.Capture.Answers[v.prefix+path] = json.RawMessage(kernel.JSON(answer))
		}
	}
	noteTroubles(s, visits)
}

func (v *visit) run(ctx context.Context) {
	isFirst := v.regions == nil || v.region == v.regions[0]
	for i := range v.kinds {
		if k := &v.kinds[i]; k.parent == "" && (k.catalogue == nil || isFirst) { // Regions share a catalogue.
			v.collection(ctx, k, "/"+k.segment)
		}
	}
	if v.routes[http.MethodGet+" "+versionsPath] != nil {
		v.answers[versionsPath] = v.read(ctx, versionsPath)
	}
}

func (v *visit) collection(ctx context.Context, k *kind, path string) {
	v.lists[path] = v.pages(ctx, k, path)
	for _, answer := range v.lists[path] {
		for _, child := range k.children() {
			v.collection(ctx, child, path+"/"+url.PathEscape(answer.Str("id"))+"/"+child.segment)
		}
	}
}

// pages stops at a short page, since a link to the next proves nothing. An item that moves meanwhile is kept once.
func (v *visit) pages(ctx context.Context, k *kind, path string) (all []props) {
	query, seen := url.Values{}, map[string]bool{}
	if v.routes[http.MethodGet+" /groups"] != nil {
		query.Set("depth", "2")
	}
	if k.paging != unpaged {
		query.Set("limit", strconv.Itoa(usualPage))
	}
	for offset := 0; ; {
		page, known := v.read(ctx, strings.TrimSuffix(path+"?"+query.Encode(), "?")), len(all)
		items := page.Children("items")
		for _, answer := range items {
			if id := k.idIn(answer); !seen[id] {
				seen[id], all = true, append(all, answer)
			}
		}
		if k.paging == unpaged || len(all) == known || len(items) < int(cmp.Or(page.Num("limit"), usualPage)) {
			return all
		}
		if offset += len(items); k.paging == byToken {
			query.Set("pagination.token", page.Str("pagination.token"))
		} else {
			query.Set("offset", strconv.Itoa(offset))
		}
	}
}

// read is nil if there is no answer.
func (v *visit) read(ctx context.Context, path string) (answer props) {
	if v.over {
		return nil
	}
	body, status, err := v.get(ctx, v.url()+path)
	isJSON, isFirst := json.Unmarshal(body, &answer) == nil, len(v.lists) == 0
	name, _, _ := strings.Cut(path, "?")
	trouble := fmt.Sprintf("%d %s", status, http.StatusText(status))
	switch {
	case err != nil: // Its words differ by host, and could quote an answer.
		v.over, trouble = true, "no answer, or no token for it"
	case status == http.StatusOK && isJSON:
		return answer
	case status == http.StatusOK:
		v.over, trouble = true, "the answer is not the API's JSON"
	case status == twin.NoLogin:
		v.over = true
		return nil
	case isFirst && answer.Str("messages.0.errorCode") == errNoFeature.code:
		v.over, v.answers[lackingPath] = true, props{}
		return nil
	case isFirst:
		v.over = true
	default:
		trouble += " for " + name
	}
	v.troubles = append(v.troubles, trouble)
	return nil
}

// url is the endpoint's on the real cloud.
func (e endpoint) url() string {
	if strings.Contains(e.prefix, ".ionos.com") {
		return "https:/" + e.prefix
	}
	return "https://api.ionos.com" + e.prefix
}

// noteTroubles says each once for a product, however many of its regions have it.
func noteTroubles(s *twin.Survey, visits []*visit) {
	type trouble struct {
		*api
		words string
	}
	var order []trouble
	regions := map[trouble][]string{}
	for _, v := range visits {
		for _, words := range v.troubles {
			t := trouble{v.api, words}
			if regions[t] == nil {
				order = append(order, t)
			}
			regions[t] = append(regions[t], v.region)
		}
	}
	for _, t := range order {
		where := ""
		if len(regions[t]) < len(t.regions) {
			where = " in " + strings.Join(regions[t], ", ")
		}
		s.Gap("IONOS %s could not be read%s (%s), so the twin lacks what is there", t.title, where, t.words)
	}
}

// secretNames are where an answer could hold a secret. No source says that a read shows any.
var secretNames = []string{
	"password", "hash", "key", "secretKey", "keySecret", "privateKey", "imagePassword", "userData",
}

func conceal(s *twin.Survey, value any) {
	switch value := value.(type) {
	case []any:
		for _, nested := range value {
			conceal(s, nested)
		}
	case object:
		for _, name := range slices.Collect(maps.Keys(value)) {
			if slices.Contains(secretNames, name) {
				s.Conceal(value, name)
			}
			conceal(s, value[name])
		}
	}
}
