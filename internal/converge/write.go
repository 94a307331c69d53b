package converge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const (
	// MostWorkAttempts is how often accepted work that fails is tried in all.
	MostWorkAttempts = 4

	// Some bad input gets a 500 every time, so that answer earns few tries.
	mostServerErrors = 3
	// A write that waited long for its turn is not given up at its first lost answers.
	leastLosses = 5
	// A write that is not safe to repeat is looked for this often before it is.
	patientLooks = 6
)

// Write is one change, with the means to find out whether it happened.
type Write struct {
	// Send makes the request.
	Send func(context.Context) error
	// Look reports whether a request that got no answer took effect. Nil means
	// that sending twice does no harm.
	Look func(context.Context) (bool, error)
	// Patient is for a write that the API would happily carry out twice. Look is
	// then repeated over some seconds, since the first may be slow to show.
	Patient bool
}

// lossRun is the answers that one write has lost in a row.
type lossRun struct {
	since                time.Time
	looking              time.Duration
	losses, serverErrors int
}

// Write sends a change until it is known to have been accepted or refused.
// After an interrupt it sends nothing more, but still looks for what it sent.
func (a *API) Write(ctx context.Context, w Write) error {
	began, pause := time.Now(), a.backoff()
	run := lossRun{since: began}
	for {
		err := w.Send(ctx)
		var lost *Unanswered
		if errors.As(err, &lost) || err == nil {
			record(ctx, func(r *Receipt) { r.sent = true })
		}
		if lost == nil {
			return err
		}
		if lost.afterBusy {
			// A long wait for a lock sends many requests, so it collects losses on an API that is up.
			run = lossRun{since: time.Now()}
		}
		lookBegan := time.Now()
		happened, err := a.look(ctx, w)
		if run.looking += time.Since(lookBegan); happened || err != nil {
			if err != nil {
				return fmt.Errorf("%s, so it may have taken effect: %w", lost.Error(), err)
			}
			return nil
		}
		if lost.Status == http.StatusInternalServerError {
			if run.serverErrors++; run.serverErrors >= mostServerErrors {
				return fmt.Errorf("%s failed %d times (%s)", lost.Request, run.serverErrors, lost.Reason)
			}
		}
		// A look may wait long for other work, and that is no outage.
		if run.losses++; run.losses >= leastLosses && time.Since(run.since)-run.looking >= OutageLimit {
			return a.outage(time.Since(run.since), lost.Error())
		}
		if Sleep(ctx, pause()) != nil {
			return Stopped(ctx, began, "an answer: "+lost.Error())
		}
	}
}

func (a *API) look(ctx context.Context, w Write) (bool, error) {
	if w.Look == nil {
		return false, nil
	}
	// The look may wait out a long outage, but only a short one after an interrupt.
	ctx, cancel := Linger(ctx)
	defer cancel()
	pause := a.backoff()
	for looks := 1; ; looks++ {
		happened, err := w.Look(ctx)
		if happened || err != nil || !w.Patient || looks == patientLooks {
			return happened, err
		}
		if err := Sleep(ctx, pause()); err != nil {
			return false, err
		}
	}
}

// WorkFailed is the error of work that the API accepted and that then failed.
type WorkFailed struct{ Description string }

func (e *WorkFailed) Error() string { return e.Description }

// Persist calls work again while it fails with [WorkFailed], up to
// [MostWorkAttempts] times. Work must be safe to repeat after such a failure.
func (a *API) Persist(ctx context.Context, work func(context.Context) error) error {
	pause := a.backoff()
	for attempts := 1; ; attempts++ {
		err := work(ctx)
		var failed *WorkFailed
		if !errors.As(err, &failed) {
			return err
		}
		if attempts == MostWorkAttempts || Sleep(ctx, pause()) != nil {
			// No longer a WorkFailed, so that nested calls do not multiply the tries.
			return fmt.Errorf("%s (attempt %d of %d)", err.Error(), attempts, MostWorkAttempts)
		}
	}
}
