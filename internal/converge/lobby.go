package converge

import (
	"context"
	"time"
)

// lobbySize is the engines' default parallelism.
const lobbySize = 10

// lobby lets only as many operations compete for one thing as an engine runs by default. The others wait outside,
// where their timeouts stand still, as they would in the engine. So a higher parallelism ends nothing sooner.
type lobby chan struct{}

func newLobby() lobby { return make(lobby, lobbySize) }

// enter reports false if ctx ends first.
func (l lobby) enter(ctx context.Context) bool {
	if takeIfFree(l) {
		return true
	}
	if limit, timed := ctx.Value(timeoutKey{}).(*timeout); timed {
		limit.stop()
		defer limit.resume()
	}
	return takeTurn(ctx, l)
}

func (l lobby) leave() { <-l }

// Queued runs work that the cloud queues behind other work of that name, and keeps that queue short.
func (a *API) Queued(ctx context.Context, name string, work func(context.Context) error) error {
	stored, _ := a.queues.LoadOrStore(name, newLobby())
	queue, _ := stored.(lobby)
	if began := time.Now(); !queue.enter(ctx) {
		return Stopped(ctx, began, "its turn behind other changes to "+name)
	}
	defer queue.leave()
	return work(ctx)
}
