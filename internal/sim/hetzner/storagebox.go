package hetzner

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
)

type storageBox struct {
	base
	Type     int64  `json:"type"`
	Location string `json:"location"`
	Ready    bool   `json:"ready"`
	// Password is a digest, and Keys are fingerprints. Neither can be read back [spec].
	Password    string              `json:"password"`
	Keys        []string            `json:"keys,omitempty"`
	Access      access              `json:"access"`
	Plan        *snapshotPlan       `json:"plan,omitempty"`
	Subaccounts table[*subaccount]  `json:"subaccounts"`
	Snapshots   table[*boxSnapshot] `json:"snapshots"`
	// LastSubaccount numbers the user names.
	LastSubaccount int `json:"last_subaccount,omitempty"`
	// Username is the live box's, in a twin.
	Username string `json:"username,omitempty"`

	// rollbacks serves the events, and need not be stored.
	rollbacks int
}

// access holds the ways in that a client has set. The others are off [tests].
type access map[string]*bool

var (
	boxAccess        = []string{"reachable_externally", "samba_enabled", "ssh_enabled", "webdav_enabled", "zfs_enabled"}
	subaccountAccess = []string{"reachable_externally", "samba_enabled", "ssh_enabled", "webdav_enabled", "readonly"}
)

// with changes only the settings that were sent [spec].
func (a access) with(changes access, known []string) access {
	merged := access{}
	for _, name := range known {
		merged[name] = new(valueOr(changes[name], valueOr(a[name], false)))
	}
	return merged
}

type snapshotPlan struct {
	Keep     int  `json:"max_snapshots"`
	Minute   int  `json:"minute"`
	Hour     int  `json:"hour"`
	Weekday  *int `json:"day_of_week"`
	MonthDay *int `json:"day_of_month"`
}

var storageBoxes = kind[*storageBox]{
	noun: "storage_box", plural: "storage_boxes", table: func(w *world) *table[*storageBox] { return &w.StorageBoxes },
}

var (
	boxTime      = span{2, 8}                                    // [assumed]
	errNoBoxType = refuse.NotFound("storage box type not found") // [assumed]

	passwordLetters = lazyPattern(`^[a-zA-ZÄÖÜäöüß0-9^°!§$%/()=?+#.,;:~*@{}_&-]{12,128}$`) // [spec]
	passwordClasses = lists.Each([]string{`[a-zäöüß]`, `[A-ZÄÖÜ]`, `[0-9]`, `[^\pL0-9]`}, regexp.MustCompile)
)

func checkPassword(password string) error {
	if !passwordLetters().MatchString(password) ||
		slices.ContainsFunc(passwordClasses, func(class *regexp.Regexp) bool { return !class.MatchString(password) }) {
		return refuse.InvalidField( // [spec]
			"Must have 12 to 128 allowed characters, with upper and lower case, a digit and a special character.",
			"password",
		)
	}
	return nil
}

type passwordBody struct {
	Password string `json:"password"`
}

func (b passwordBody) validate() error { return checkPassword(b.Password) }

func storageBoxRoutes(r router) {
	storageBoxes.actionRoutes(r)
	storageBoxes.routes(r)
	onCreate(r, storageBoxes, createStorageBox)
	onUpdate(r, storageBoxes, storageBoxes.update)
	onDelete(r, storageBoxes, func(c *call, b *storageBox) (reply, error) {
		return c.accept(b.task("delete", &dropFromBox{Box: b.ID}))
	})
	onAction(r, storageBoxes, "change_protection", storageBoxes.protect)
	onAction(r, storageBoxes, "change_type", changeBoxType)
	onAction(r, storageBoxes, "enable_snapshot_plan", enableSnapshotPlan)
	onAction(r, storageBoxes, "disable_snapshot_plan", func(c *call, b *storageBox, _ none) (reply, error) {
		return c.accept(b.task("disable_snapshot_plan", &changeBox{ID: b.ID, SetPlan: true}))
	})
	onAction(r, storageBoxes, "reset_password", func(c *call, b *storageBox, body passwordBody) (reply, error) {
		return c.accept(b.task("reset_password", &changeBox{ID: b.ID, Password: new(digest(body.Password))}))
	})
	onAction(r, storageBoxes, "update_access_settings", func(c *call, b *storageBox, body access) (reply, error) {
		return c.accept(b.task("update_access_settings", &changeBox{ID: b.ID, Access: body}))
	})
	r.on(http.MethodGet, "storage_boxes/*/folders", notModelled)
}

func (b *storageBox) kind(c *call) *storageBoxType { return c.catalog().StorageBoxTypes.get(b.Type) }
func (b *storageBox) username() string             { return cmp.Or(b.Username, "u"+decimal(b.ID-firstID+10000)) }
func hostOf(username string) string                { return username + ".your-storagebox.de" } // [spec]

func (b *storageBox) status() string {
	if b.Ready {
		return "active"
	}
	return "initializing"
}

func (b *storageBox) render(c *call) obj {
	var username, host, system any // They are null until the box is active [spec].
	if b.Ready {
		username, host, system = b.username(), hostOf(b.username()), strings.ToUpper(b.Location)+"-BX355"
	}
	return b.with(obj{
		"storage_box_type": c.show(b.kind(c)), "location": c.show(c.place(b.Location)), "status": b.status(),
		"access_settings": b.Access, "snapshot_plan": b.Plan, "protection": b.protection(),
		"username": username, "server": host, "system": system,
		"stats": obj{"size": 0, "size_data": 0, "size_snapshots": 0},
	})
}

func (b *storageBox) task(command string, e effect, also ...ref) task {
	return task{
		command: command, on: append([]ref{storageBoxes.ref(b.ID)}, also...),
		takes: boxTime, queue: &b.QueueEnd, effect: e,
	}
}

func createStorageBox(c *call, body struct {
	passwordBody
	Name     string    `json:"name"`
	Labels   label.Set `json:"labels"`
	Type     idOrName  `json:"storage_box_type"`
	Location idOrName  `json:"location"`
	Keys     []string  `json:"ssh_keys"`
	Access   access    `json:"access_settings"`
}) (reply, error) {
	t, l := c.catalog().StorageBoxTypes.lookup(body.Type), c.catalog().Locations.lookup(body.Location)
	if t == nil {
		return failed(errNoBoxType)
	}
	if l == nil || t.Offers.in(l.Name) == nil {
		return failed(refuse.InvalidField("Storage Boxes are not offered in this location.", "location")) // [live]
	}
	b := &storageBox{
		Type: t.ID, Location: l.Name, Password: digest(body.Password), Access: access{}.with(body.Access, boxAccess),
	}
	for _, key := range body.Keys { // They are texts, not ids [spec].
		sum, err := fingerprint("ssh_keys", key)
		if err != nil {
			return failed(err)
		}
		b.Keys = append(b.Keys, sum)
	}
	if err := storageBoxes.admit(c, body.Name); err != nil {
		return failed(err)
	}
	b.base = c.newBase(body.Name, body.Labels)
	c.StorageBoxes.add(b)
	creation := b.task("create", &finishInBox{Box: b.ID})
	creation.takes = span{20, 60} // [assumed]
	return created(obj{"storage_box": b, "action": c.start(creation)})
}

func changeBoxType(c *call, b *storageBox, body struct {
	Type idOrName `json:"storage_box_type"`
}) (reply, error) {
	t := c.catalog().StorageBoxTypes.lookup(body.Type)
	if t == nil {
		return failed(errNoBoxType)
	}
	return c.accept(b.task("change_type", &changeBox{ID: b.ID, Type: &t.ID}))
}

// enableSnapshotPlan replaces the plan [spec]. The simulator takes no automatic snapshot.
func enableSnapshotPlan(c *call, b *storageBox, plan snapshotPlan) (reply, error) {
	if err := cmp.Or( // [spec]
		validate.Between("max_snapshots", plan.Keep, 1, b.kind(c).AutomaticSnapshots),
		validate.Between("minute", plan.Minute, 0, 59),
		validate.Between("hour", plan.Hour, 0, 23), validate.Between("day_of_week", valueOr(plan.Weekday, 1), 1, 7),
		validate.Between("day_of_month", valueOr(plan.MonthDay, 1), 1, 31),
	); err != nil {
		return failed(err)
	}
	return c.accept(b.task("enable_snapshot_plan", &changeBox{ID: b.ID, SetPlan: true, Plan: &plan}))
}

// changeBox sets the fields that are not nil.
type changeBox struct {
	ID       int64         `json:"id"`
	Type     *int64        `json:"type,omitempty"`
	Password *string       `json:"password,omitempty"`
	Access   access        `json:"access,omitempty"`
	SetPlan  bool          `json:"set_plan,omitempty"`
	Plan     *snapshotPlan `json:"plan,omitempty"`
}

func (e *changeBox) apply(c *call) error {
	return c.StorageBoxes.change(e.ID, func(b *storageBox) {
		set(&b.Type, e.Type)
		set(&b.Password, e.Password)
		b.Access = b.Access.with(e.Access, boxAccess)
		if e.SetPlan {
			b.Plan = e.Plan
		}
	})
}

// finishInBox ends the creation of a box or, with Part set, of its subaccount or snapshot.
type finishInBox struct {
	Box  int64 `json:"box"`
	Part int64 `json:"part,omitempty"`
	// Noun tells the parts of a twin apart, which can share an id.
	Noun string `json:"noun,omitempty"`
}

func (e *finishInBox) apply(c *call) error {
	return c.StorageBoxes.change(e.Box, func(b *storageBox) { b.Ready = true })
}

func (e *finishInBox) undo(c *call) { _ = (*dropFromBox)(e).apply(c) } // A box that is gone needs no undoing.

type dropFromBox finishInBox

func (e *dropFromBox) apply(c *call) error {
	return c.StorageBoxes.change(e.Box, func(b *storageBox) {
		if e.Noun != "snapshot" {
			b.Subaccounts.remove(e.Part)
		}
		if e.Noun != "subaccount" {
			b.Snapshots.remove(e.Part)
		}
		if e.Part == 0 {
			c.StorageBoxes.remove(b.ID)
		}
	})
}
