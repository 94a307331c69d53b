package converge

import (
	"context"
	"slices"
	"sync"
)

// Receipt collects what an operation did as it goes, so that an error, an
// interrupt or a panic loses none of it.
type Receipt struct {
	mu       sync.Mutex
	id       string
	sent     bool
	pending  []string
	warnings []Warning
}

// Warning is something that the user should know although the operation went on.
type Warning struct{ Summary, Detail string }

type receiptKey struct{}

// WithReceipt starts a receipt for one operation on one resource.
func WithReceipt(ctx context.Context) (context.Context, *Receipt) {
	receipt := &Receipt{}
	return context.WithValue(ctx, receiptKey{}, receipt), receipt
}

func record(ctx context.Context, write func(*Receipt)) {
	if receipt, ok := ctx.Value(receiptKey{}).(*Receipt); ok {
		receipt.mu.Lock()
		defer receipt.mu.Unlock()
		write(receipt)
	}
}

// Created records the id of the resource's object, as soon as it exists. The first
// id stands, since later ones belong to its parts. "" takes it back.
func Created(ctx context.Context, id string) {
	record(ctx, func(r *Receipt) {
		if r.id == "" || id == "" {
			r.id = id
		}
	})
}

// Began records work that the cloud has accepted. What has not [Ended] when the
// operation stops is kept in the state, for the next run to wait for.
func Began(ctx context.Context, work ...string) {
	record(ctx, func(r *Receipt) { r.pending = append(r.pending, work...) })
}

// Ended records that work needs no more waiting.
func Ended(ctx context.Context, work ...string) {
	record(ctx, func(r *Receipt) {
		r.pending = slices.DeleteFunc(r.pending, func(w string) bool { return slices.Contains(work, w) })
	})
}

// MayExist reports whether a resource with no id of its own, such as a link, belongs in
// the state after an operation: it succeeded, or a write was accepted or got no answer,
// whatever the error that followed. The next refresh tells.
func MayExist(ctx context.Context, err error) (may bool) {
	if err == nil {
		return true
	}
	record(ctx, func(r *Receipt) { may = r.sent })
	return may
}

// Warn passes a warning to the user.
func Warn(ctx context.Context, summary, detail string) {
	record(ctx, func(r *Receipt) { r.warnings = append(r.warnings, Warning{summary, detail}) })
}

// Contents returns the id, the unfinished work and the warnings.
func (r *Receipt) Contents() (id string, pending []string, warnings []Warning) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.id, slices.Clone(r.pending), slices.Clone(r.warnings)
}
