package web

import (
	"net/http"
	"strings"
	"sync"

	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/web/page"
)

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; " +
	"connect-src 'self'; img-src data:; frame-ancestors 'none'"

// faultSwitch is a fault with the rate that its switch starts at.
type faultSwitch struct {
	Name    string
	Percent float64
}

func dashboardRoutes(mux *http.ServeMux, clouds *kernel.Sim) {
	templates := sync.OnceValue(page.Templates)
	var switches []faultSwitch
	for name, rate := range kernel.UsualRates() {
		switches = append(switches, faultSwitch{name, rate * 100})
	}
	draw := func(name string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			filter := page.Filter{Text: r.FormValue("find"), Only: r.FormValue("only")}
			data := object{
				"Options": clouds.Options(), "Faults": switches, "Scene": page.Search(clouds, filter).Scene(),
				"Recipes": recipes("http://" + r.Host),
			}
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", contentPolicy)
			w.Header().Set("Cache-Control", "no-store")
			_ = templates().ExecuteTemplate(w, name, data) // A client that left is not the simulator's problem.
		})
	}
	mux.Handle("GET /{$}", draw("dashboard"))
	mux.Handle("GET /scene", sameOrigin(draw("live")))
	mux.Handle("GET /assets/", http.StripPrefix("/assets", http.FileServerFS(page.Assets)))
}

// recipe is a way to fill an empty simulator. Each stands alone, so that none can reach a real cloud by omission.
type recipe struct{ Title, Commands string }

func recipes(origin string) []recipe {
	post := func(path, body string) string {
		return "curl " + origin + path + " \\\n  -H 'Authorization: Bearer " + Token + "' \\\n" +
			"  -H 'Content-Type: application/json' \\\n  -d '" + body + "'"
	}
	return []recipe{
		{"Make a Hetzner server", post(sim.HcloudPath+"/servers",
			`{"name": "web", "server_type": "cx23", "image": "debian-13", "location": "fsn1"}`)},
		{"Make an IONOS data center", post(sim.IonosPath+"/datacenters",
			`{"properties": {"name": "demo", "location": "de/fra"}}`)},
		{
			"Apply an example, from a clone of Settle",
			"export " + strings.Join(environment(origin), "\nexport ") + "\n" +
				"cd examples/hetzner-cluster && settle run -- tofu init && settle run -- tofu apply",
		},
	}
}
