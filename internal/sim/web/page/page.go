// Package page draws a simulator as HTML, for the dashboard and for reports. All text
// goes through html/template, and no script builds markup.
package page

import (
	"embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// Assets are the style sheet and the dashboard's script.
//
//go:embed settle.css dashboard.js
var Assets embed.FS

//go:embed *.html
var sources embed.FS

// Templates returns a new set with "dashboard", and the "scene" of a [Scene]. They can
// call "style" for the style sheet's text, and "logOf" to make a [Log].
func Templates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() (template.CSS, error) {
			sheet, err := Assets.ReadFile("settle.css")
			return template.CSS(sheet), err
		},
		"logOf":   logOf,
		"percent": func(value float64) string { return fmt.Sprintf("%.2f%%", value) },
	}).ParseFS(sources, "*.html"))
}

// Snapshot is a simulator at one moment.
type Snapshot struct {
	Now      time.Time
	Projects []kernel.Project
	Log      Log
	// Events are the latest that the filter finds, of all projects.
	Events []kernel.Event

	filter Filter
}

// Take makes a snapshot.
func Take(sim *kernel.Sim) *Snapshot { return Search(sim, Filter{}) }

// Search makes a snapshot of what a filter finds among all the requests and events that the simulator keeps.
func Search(sim *kernel.Sim, filter Filter) *Snapshot {
	filter.Text = strings.TrimSpace(filter.Text)
	s := &Snapshot{Projects: sim.Projects(), Now: sim.Now(), Events: findEvents(sim, filter), filter: filter}
	rows := logRows
	if filter != (Filter{}) {
		rows = foundLogRows
	}
	s.Log = newLog(sim.Trace(0), filter, s.Events, rows)
	return s
}

// Scene is what the template "scene" shows.
type Scene struct {
	Boards []board
	Log    Log
}

// board is one project in one cloud.
type board struct {
	Key, Cloud, Project, Counts string
	Drawing                     drawing
	Timeline                    timeline
	Events                      []happening
	Buckets                     []kernel.Level
}

var cloudNames = map[string]string{"hetzner": "Hetzner", "ionos": "IONOS"}

// Scene lays the snapshot out.
func (s *Snapshot) Scene() Scene {
	scene := Scene{Log: s.Log}
	for _, project := range s.Projects {
		for _, cloud := range slices.Sorted(maps.Keys(project.Clouds)) {
			view := project.Clouds[cloud]
			sheet := newSheet(project.ID+cloud, view.Objects)
			events := lists.Where(s.Events, func(e kernel.Event) bool {
				return e.Project == project.ID && e.Cloud == cloud
			})
			scene.Boards = append(scene.Boards, board{
				Key: sheet.key, Cloud: cloudNames[cloud], Project: project.ID, Counts: counts(view.Objects),
				Drawing: sheet.draw(view.Objects), Timeline: sheet.timeline(view.Jobs, s.filter, s.Now),
				Events: sheet.happenings(events), Buckets: view.Buckets,
			})
		}
	}
	return scene
}
