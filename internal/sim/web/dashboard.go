package web

import (
	"net/http"
	"sync"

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

func dashboardRoutes(mux *http.ServeMux, sim *kernel.Sim) {
	templates := sync.OnceValue(page.Templates)
	draw := func(name string, data func() any) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			w.Header().Set("Content-Security-Policy", contentPolicy)
			w.Header().Set("Cache-Control", "no-store")
			_ = templates().ExecuteTemplate(w, name, data()) // A client that left is not the simulator's problem.
		})
	}
	var switches []faultSwitch
	for name, rate := range kernel.UsualRates() {
		switches = append(switches, faultSwitch{name, rate * 100})
	}
	mux.Handle("GET /{$}", draw("dashboard", func() any {
		return object{"Options": sim.Options(), "Faults": switches, "Scene": page.Take(sim).Scene()}
	}))
	mux.Handle("GET /scene", sameOrigin(draw("scene", func() any { return page.Take(sim).Scene() })))
	mux.Handle("GET /assets/", http.StripPrefix("/assets", http.FileServerFS(page.Assets)))
}
