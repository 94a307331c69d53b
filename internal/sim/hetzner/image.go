package hetzner

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/hetzner/label"
	"github.com/settle/settle/internal/sim/hetzner/refuse"
	"github.com/settle/settle/internal/sim/hetzner/validate"
	"github.com/settle/settle/internal/sim/kernel"
)

// image is a system image of the catalogue, or a project's snapshot or backup.
type image struct {
	base
	Type         string       `json:"type"`
	Ready        bool         `json:"ready"`
	Description  string       `json:"description"`
	Flavor       string       `json:"os_flavor"`
	Version      string       `json:"os_version"`
	Architecture string       `json:"architecture"`
	DiskSize     int          `json:"disk_size"`
	RapidDeploy  bool         `json:"rapid_deploy,omitempty"`
	Deprecation  *deprecation `json:"deprecation,omitempty"`
	Source       int64        `json:"source,omitempty"`
	SourceName   string       `json:"source_name,omitempty"`
	// Size is the live image's, in a twin.
	Size float64 `json:"size,omitempty"`
}

// isOwn tells a project's images from those that Hetzner provides.
func (i *image) isOwn() bool { return i.Type == "snapshot" || i.Type == "backup" }

// size is in GB, and 0 while it is not known.
func (i *image) size() float64 {
	if i.Size == 0 && i.Source != 0 && i.Ready {
		return 0.5
	}
	return i.Size
}

var images = kind[*image]{
	noun: "image", plural: "images", table: func(w *world) *table[*image] { return &w.Images },
	guarded: "snapshot deletion is protected", // [tests]
	filters: map[string]func(*call, *image) string{
		"type":         func(_ *call, i *image) string { return i.Type },
		"status":       func(_ *call, i *image) string { return i.status() },
		"architecture": func(_ *call, i *image) string { return i.Architecture },
		"bound_to":     func(_ *call, i *image) string { return decimal(i.boundTo()) },
	},
}

func imageRoutes(r router) {
	images.actionRoutes(r)
	r.on(http.MethodGet, "images", listImages)
	r.on(http.MethodGet, "images/*", onObject(findAnyImage, func(_ *call, i *image, _ none) (reply, error) {
		return ok(obj{"image": i})
	}))
	r.on(http.MethodPut, "images/*", onObject(findOwnImage, updateImage))
	r.on(http.MethodDelete, "images/*", onObject(findOwnImage, deleteImage))
	r.on(http.MethodPost, "images/*/actions/change_protection", onObject(findOwnImage, protectImage))
	onServerAction(r, "create_image", createImage)
}

func (c *call) image(id int64) *image { return cmp.Or(c.catalog().Images.get(id), c.Images.get(id)) }

func findAnyImage(c *call) (*image, error) {
	if system := c.catalog().Images.get(idOrName(c.args[0]).id()); system != nil && !system.isOwn() {
		return system, nil
	}
	return images.find(c)
}

func findOwnImage(c *call) (*image, error) {
	i, err := findAnyImage(c)
	if err == nil && !i.isOwn() {
		return nil, refuse.New(http.StatusForbidden, "forbidden", "only snapshots and backups can be changed") // [spec]
	}
	return i, err
}

// bootImage finds the image for a server. A name exists once for each architecture [spec].
func (c *call) bootImage(key idOrName, architecture string, disk int) (*image, error) {
	i := cmp.Or(c.image(key.id()), lists.First(c.catalog().Images.rows, func(i *image) bool {
		return i.Name == string(key) && i.Architecture == architecture && !c.retired(i.meta(), i.Deprecation)
	}))
	switch {
	case i == nil || c.retired(i.meta(), i.Deprecation):
		return nil, refuse.Invalid("image not found") // A 422, not a 404 [live].
	case i.Architecture != architecture:
		return nil, refuse.InvalidField("image has another architecture than the server type", "image") // [assumed]
	case !i.Ready:
		return nil, refuse.InvalidField("image is not available yet", "image") // [assumed]
	case i.DiskSize > disk:
		return nil, refuse.InvalidField("image disk is bigger than server type disk", "image") // [assumed]
	}
	return i, nil
}

func (i *image) status() string {
	if i.Ready {
		return "available"
	}
	return "creating" // [tests]
}

func (i *image) boundTo() int64 {
	if i.Type == "backup" {
		return i.Source
	}
	return 0
}

func (i *image) render(c *call) obj {
	var source, deprecated any
	if i.Source != 0 {
		source = obj{"id": i.Source, "name": i.SourceName}
	}
	notice := c.announced(i.Name, i.Deprecation)
	if notice != nil {
		deprecated = kernel.Stamp(notice.Announced)
	}
	fields := i.with(obj{
		"type": i.Type, "status": i.status(), "description": i.Description, "os_flavor": i.Flavor,
		"os_version": orNull(i.Version), "architecture": i.Architecture,
		"disk_size": i.DiskSize, "image_size": orNull(i.size()),
		"created_from": source, "bound_to": orNull(i.boundTo()), "rapid_deploy": i.RapidDeploy,
		"protection": i.protection(), "deleted": nil, "deprecation": notice,
	})
	fields["name"] = orNull(i.Name) // A snapshot has none [tests].
	return c.withDeprecated(deprecated, fields)
}

func listImages(c *call) (reply, error) {
	all := c.req.Query.Get("include_deprecated") == "true"
	visible := lists.Where(c.catalog().Images.rows, func(i *image) bool {
		return c.listed(i.meta(), i.Deprecation) && (all || c.announced(i.Name, i.Deprecation) == nil) // [live]
	})
	rows, err := images.choose(c, slices.Concat(visible, c.Images.rows))
	if err != nil {
		return failed(err)
	}
	return page(c, "images", rows, maxPerPage)
}

type imageBody struct {
	Description *string   `json:"description"`
	Type        string    `json:"type"`
	Labels      label.Set `json:"labels"`
}

func updateImage(_ *call, i *image, body imageBody) (reply, error) {
	if body.Type != "" {
		if err := validate.OneOf("type", body.Type, "snapshot"); err != nil { // A backup can become a snapshot [spec].
			return failed(err)
		}
		i.Type = body.Type
	}
	set(&i.Description, body.Description)
	i.relabel(body.Labels)
	return ok(obj{"image": i})
}

func deleteImage(c *call, i *image, _ none) (reply, error) {
	if err := images.unprotected(i); err != nil {
		return failed(err)
	}
	c.Images.remove(i.ID)
	return noContent()
}

func protectImage(c *call, i *image, body protectionBody) (reply, error) {
	if i.Type != "snapshot" {
		return failed(refuse.Unprocessable("unsupported_error", "only snapshots can be protected")) // [spec]
	}
	return images.protect(c, i, body)
}

func createImage(c *call, s *server, body imageBody) (reply, error) {
	imageType := cmp.Or(body.Type, "snapshot")
	if err := cmp.Or(
		validate.OneOf("type", imageType, "snapshot", "backup"), c.quota(images.noun, len(c.Images.rows)),
	); err != nil {
		return failed(err)
	}
	if imageType == "backup" && !s.Backups {
		return failed(refuse.ServiceError("backups are not enabled for this server")) // [spec]
	}
	origin := valueOr(c.image(s.Image), image{Flavor: "unknown"})
	i := &image{
		base: c.newBase("", body.Labels), Type: imageType, Description: valueOr(body.Description, ""),
		Flavor: origin.Flavor, Version: origin.Version, // [tests]
		Architecture: s.kind(c).Architecture, DiskSize: s.Disk, Source: s.ID, SourceName: s.Name,
	}
	c.Images.add(i)
	a := c.start(task{
		command: "create_image", on: []ref{s.ref(), images.ref(i.ID)},
		takes: span{30, 120}, effect: &finishImage{i.ID}, // [assumed]
	})
	return created(obj{"image": i, "action": a})
}

type finishImage struct {
	ID int64 `json:"id"`
}

func (e *finishImage) apply(c *call) error {
	return c.Images.change(e.ID, func(i *image) { i.Ready = true })
}

func (e *finishImage) undo(c *call) { c.Images.remove(e.ID) }

func (c *call) dropBackups(serverID int64) {
	for _, backup := range lists.Where(c.Images.all(), func(i *image) bool { return i.boundTo() == serverID }) {
		c.Images.remove(backup.ID)
	}
}
