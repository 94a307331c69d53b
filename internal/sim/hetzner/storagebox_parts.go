package hetzner

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

// boxPart is what a Storage Box's subaccounts and snapshots share.
type boxPart struct {
	base
	Box         int64  `json:"box"`
	Description string `json:"description,omitempty"`
}

func (p *boxPart) part() *boxPart { return p }

type subaccount struct {
	boxPart
	Username string `json:"username"`
	Home     string `json:"home"`
	Password string `json:"password"`
	Access   access `json:"access"`
}

func (s *subaccount) render(*call) obj {
	return s.with(obj{
		"storage_box": s.Box, "description": s.Description, "username": s.Username, "server": hostOf(s.Username),
		"home_directory": s.Home, "access_settings": s.Access,
	})
}

type boxSnapshot struct {
	boxPart
	// Automatic is set only in a twin.
	Automatic bool `json:"automatic,omitempty"`
}

func (s *boxSnapshot) render(*call) obj {
	return s.with(obj{
		"storage_box": s.Box, "description": s.Description, "is_automatic": s.Automatic,
		"stats": obj{"size": 0, "size_filesystem": 0},
	})
}

func (b *storageBox) subaccounts() kind[*subaccount] {
	return kind[*subaccount]{
		noun: "subaccount", plural: "subaccounts", table: func(*world) *table[*subaccount] { return &b.Subaccounts },
		checkName: func(name string) error { return validate.Length("name", name, 1, 50) }, // [spec]
		filters: map[string]func(*call, *subaccount) string{
			"username": func(_ *call, s *subaccount) string { return s.Username },
		},
	}
}

func (b *storageBox) snapshots() kind[*boxSnapshot] {
	return kind[*boxSnapshot]{
		noun: "snapshot", plural: "snapshots", table: func(*world) *table[*boxSnapshot] { return &b.Snapshots },
		filters: map[string]func(*call, *boxSnapshot) string{"is_automatic": func(_ *call, s *boxSnapshot) string {
			return text(s.Automatic)
		}},
	}
}

func storageBoxPartRoutes(r router) {
	partRoutes(r, (*storageBox).subaccounts, true)
	partRoutes(r, (*storageBox).snapshots, false)
	r.on(http.MethodPost, "storage_boxes/*/subaccounts", onObject(storageBoxes.find, createSubaccount))
	r.on(http.MethodPost, "storage_boxes/*/snapshots", onObject(storageBoxes.find, createBoxSnapshot))
	onAction(r, storageBoxes, "rollback_snapshot", startRollback)
	onSubaccountChange(r, "change_home_directory", func(body homeBody) changeSubaccount {
		return changeSubaccount{Home: &body.Home}
	})
	onSubaccountChange(r, "update_access_settings", func(body access) changeSubaccount {
		return changeSubaccount{Access: body}
	})
	onSubaccountChange(r, "reset_subaccount_password", func(body passwordBody) changeSubaccount {
		return changeSubaccount{Password: new(digest(body.Password))}
	})
}

type partRow interface {
	row
	part() *boxPart
}

func findPart[T partRow](of func(*storageBox) kind[T]) finder[T] {
	return func(c *call) (missing T, err error) {
		b, err := storageBoxes.find(c)
		if err != nil {
			return missing, err
		}
		return of(b).byID(c, idOrName(c.args[1]).id())
	}
}

func partRef(noun string, id int64) ref { return ref{id, "storage_box_" + noun} } // [spec]

func partRoutes[T partRow](r router, of func(*storageBox) kind[T], renamable bool) {
	noun, plural := of(nil).noun, of(nil).plural
	path := "storage_boxes/*/" + plural
	r.on(http.MethodGet, path, onObject(storageBoxes.find, func(c *call, b *storageBox, _ none) (reply, error) {
		rows, err := of(b).choose(c, of(b).table(c.world).rows)
		return reply{http.StatusOK, obj{plural: renderAll(c, rows)}}, err // There are no pages [spec].
	}))
	r.on(http.MethodGet, path+"/*", onObject(findPart(of), func(_ *call, item T, _ none) (reply, error) {
		return ok(obj{noun: item})
	}))
	r.on(http.MethodPut, path+"/*", onObject(findPart(of), func(c *call, item T, body struct {
		naming
		Description *string `json:"description"`
	}) (reply, error) {
		if !renamable {
			body.Name = nil
		}
		result, err := of(c.StorageBoxes.get(item.part().Box)).update(c, item, body.naming)
		if err == nil {
			set(&item.part().Description, body.Description)
		}
		return result, err
	}))
	r.on(http.MethodDelete, path+"/*", onObject(findPart(of), func(c *call, item T, _ none) (reply, error) {
		p := item.part()
		return c.accept(c.StorageBoxes.get(p.Box).task(
			"delete_"+noun, &dropFromBox{p.Box, p.ID, noun}, partRef(noun, p.ID),
		))
	}))
}

// admitPart allows one creation at a time on a box [report].
func (b *storageBox) admitPart(c *call, noun string, count, limit int, description string) error {
	if c.busy(storageBoxes.ref(b.ID), "create", "create_subaccount", "create_snapshot") {
		return refuse.Locked("Action is locked")
	}
	if count >= limit {
		return refuse.OverLimit(noun+"_limit", noun+" limit of the Storage Box type reached") // [assumed]
	}
	return validate.Length("description", description, 0, 1000) // [spec]
}

// startPart answers with the ids alone [spec].
func (b *storageBox) startPart(c *call, noun string, id int64) (reply, error) {
	a := c.start(b.task("create_"+noun, &finishInBox{b.ID, id, noun}, partRef(noun, id)))
	return created(obj{noun: obj{"id": id, "storage_box": b.ID}, "action": a})
}

type homeBody struct {
	Home string `json:"home_directory"`
}

var homeDirectory = lazyPattern(`^[a-zA-Z0-9 ._-][a-zA-Z0-9 ./_-]{0,998}$`) // [spec]

func (b homeBody) validate() error {
	if !homeDirectory().MatchString(b.Home) {
		return refuse.InvalidField("Must be a relative path.", "home_directory")
	}
	return nil
}

func createSubaccount(c *call, b *storageBox, body struct {
	Name        string    `json:"name"`
	Labels      label.Set `json:"labels"`
	Description string    `json:"description"`
	Home        string    `json:"home_directory"`
	Password    string    `json:"password"`
	Access      access    `json:"access_settings"`
}) (reply, error) {
	username := b.username() + "-sub" + strconv.Itoa(b.LastSubaccount+1)
	name := cmp.Or(body.Name, username) // [tests]
	if err := cmp.Or(
		homeBody{body.Home}.validate(), checkPassword(body.Password), b.subaccounts().freeName(c, name),
		b.admitPart(c, "subaccount", len(b.Subaccounts.rows), b.kind(c).Subaccounts, body.Description),
	); err != nil {
		return failed(err)
	}
	s := &subaccount{
		boxPart{c.newBase(name, body.Labels), b.ID, body.Description},
		username, body.Home, digest(body.Password), access{}.with(body.Access, subaccountAccess),
	}
	b.LastSubaccount++
	b.Subaccounts.add(s)
	return b.startPart(c, "subaccount", s.ID)
}

func onSubaccountChange[B any](r router, name string, plan func(B) changeSubaccount) {
	path := "storage_boxes/*/subaccounts/*/actions/" + name
	find := findPart((*storageBox).subaccounts)
	r.on(http.MethodPost, path, onObject(find, func(c *call, s *subaccount, body B) (reply, error) {
		change := plan(body)
		change.Box, change.ID = s.Box, s.ID
		return c.accept(c.StorageBoxes.get(s.Box).task(name, &change, partRef("subaccount", s.ID)))
	}))
}

// changeSubaccount sets the fields that are not nil.
type changeSubaccount struct {
	Box      int64   `json:"box"`
	ID       int64   `json:"id"`
	Home     *string `json:"home,omitempty"`
	Password *string `json:"password,omitempty"`
	Access   access  `json:"access,omitempty"`
}

func (e *changeSubaccount) apply(c *call) error {
	b := c.StorageBoxes.get(e.Box)
	if b == nil {
		return errGone
	}
	return b.Subaccounts.change(e.ID, func(s *subaccount) {
		set(&s.Home, e.Home)
		set(&s.Password, e.Password)
		s.Access = s.Access.with(e.Access, subaccountAccess)
	})
}

func createBoxSnapshot(c *call, b *storageBox, body struct {
	Labels      label.Set `json:"labels"`
	Description string    `json:"description"`
}) (reply, error) {
	if err := b.admitPart(c, "snapshot", len(b.Snapshots.rows), b.kind(c).Snapshots, body.Description); err != nil {
		return failed(err)
	}
	// It is named after the time [spec]. A fast simulator can take two in a second.
	const layout = "2006-01-02T15-04-05"
	at := c.env.Now
	for b.Snapshots.taken(at.Format(layout)) {
		at = at.Add(time.Second)
	}
	s := &boxSnapshot{boxPart: boxPart{c.newBase(at.Format(layout), body.Labels), b.ID, body.Description}}
	b.Snapshots.add(s)
	return b.startPart(c, "snapshot", s.ID)
}

func startRollback(c *call, b *storageBox, body struct {
	Snapshot idOrName `json:"snapshot"`
}) (reply, error) {
	s := b.Snapshots.lookup(body.Snapshot)
	if s == nil {
		return failed(refuse.NotFound("snapshot not found"))
	}
	return c.accept(b.task("rollback_snapshot", &rollBack{Box: b.ID, Part: s.ID}))
}

// rollBack removes the newer snapshots [spec].
type rollBack finishInBox

func (e *rollBack) apply(c *call) error {
	return c.StorageBoxes.change(e.Box, func(b *storageBox) {
		b.rollbacks++
		for _, newer := range lists.Where(b.Snapshots.rows, func(s *boxSnapshot) bool { return s.ID > e.Part }) {
			b.Snapshots.remove(newer.ID)
		}
	})
}
