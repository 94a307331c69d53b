package tfkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/settle/settle/internal/converge"
)

// leftovers is what an operation had begun when it stopped.
type leftovers struct {
	id      string
	pending []string
}

// operate runs resource code under its timeout, and passes its warnings on.
func (r *resourceAdapter[C]) operate(
	ctx context.Context, report Report, object Object, operation string, run func(context.Context) error,
) (leftovers, error) {
	limit := r.host.Timeout
	if r.Timeout > 0 {
		limit = r.Timeout
	}
	timeouts := toObject(object[timeoutsBlock])
	for _, name := range []string{"default", operation} {
		if set, err := time.ParseDuration(strings.TrimSpace(toString(timeouts[name]))); err == nil && set > 0 {
			limit = set
		}
	}
	ctx, leave := r.host.run.Load().activity.Join(ctx)
	defer leave()
	return operate(ctx, report, limit, run)
}

func operate(
	ctx context.Context, report Report, limit time.Duration, run func(context.Context) error,
) (leftovers, error) {
	ctx, cancel := converge.WithTimeout(ctx, limit)
	defer cancel()
	ctx, receipt := converge.WithReceipt(ctx)
	err := guard(func() error { return run(ctx) })
	id, pending, warnings := receipt.Contents()
	for _, warning := range warnings {
		report.Warn("", warning.Summary, "%s", warning.Detail)
	}
	return leftovers{id, pending}, err
}

// resume returns the client once the work that an earlier run left has ended.
func (r *resourceAdapter[C]) resume(ctx context.Context, n notes) (C, error) {
	client, err := r.host.client()
	if err != nil || len(n.Pending) == 0 {
		return client, err
	}
	converge.Began(ctx, n.Pending...)
	if err := r.host.Resume(ctx, client, n.Pending); err != nil {
		return client, fmt.Errorf("picking up where an earlier run stopped: %w", err)
	}
	converge.Ended(ctx, n.Pending...)
	return client, nil
}

func (r *resourceAdapter[C]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	s, report := r.Resource.Schema, Report{&resp.Diagnostics}
	change := r.newChange(report, nil, s.decode(req.Config.Raw), notes{})
	change.Object = s.decode(req.Plan.Raw)
	n := notes{Links: links{}.collect(s, "", change.Config)}
	var live Object
	attempt := func(ctx context.Context) error {
		client, err := r.host.client()
		if err == nil {
			live, err = r.apply(ctx, client, change, r.create)
		}
		return err
	}
	deleted := r.deletes(deleteEnded)
	left, err := r.operate(ctx, report, change.Object, "create", attempt)
	if live == nil && left.id == "" && r.madeRoom(ctx, err, deleted) {
		left, err = r.operate(ctx, report, change.Object, "create", attempt)
	}
	summary := strings.TrimSpace("Cannot create " + r.typeName + " " + label(change.Object))
	if live == nil && left.id != "" {
		live = s.coerce(Object{"id": left.id})
	}
	switch {
	case err == nil:
	case live == nil:
		report.failure(summary, r.typeName, err, "")
		return
	case errors.Is(ctx.Err(), context.Canceled):
		// The engine is stopping anyway, and an error would taint a sound object.
		n.Unfinished, n.Pending = true, left.pending
		report.Warn("", "The creation of "+r.typeName+" was interrupted",
			"%s\n\nThe object (%s) is in the state. The next apply finishes it.", Explain(err), left.id)
	default:
		n.Unfinished, n.Pending = true, left.pending
		report.failure(summary, r.typeName, err,
			fmt.Sprintf("The object (%s) is in the state. The next run waits for any work still running on it. "+
				"The engine has marked it tainted and will then replace it, unless you run untaint first.",
				cmp.Or(left.id, label(live))))
	}
	created := s.fill(change.Object, live)
	r.identify(ctx, resp.Identity, created)
	resp.State.Raw = s.encode(created, req.Plan.Raw.Type())
	resp.Diagnostics.Append(n.write(ctx, resp.Private)...)
}

// apply runs Create or Update, and warns if the result is not what was planned.
func (r *resourceAdapter[C]) apply(
	ctx context.Context, client C, change *Change, write func(context.Context, C, *Change) (Object, error),
) (Object, error) {
	s := r.Resource.Schema
	live, err := write(ctx, client, change)
	if live == nil {
		return nil, err
	}
	if live = s.coerce(live.spelledAs(change.Object)); err == nil {
		r.warnOfDifferences(change, live)
	}
	return live, err
}

func (r *resourceAdapter[C]) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	s, report := r.Resource.Schema, Report{&resp.Diagnostics}
	state := &State{Object: s.decode(req.State.Raw)}
	r.identify(ctx, resp.Identity, state.Object)
	var live Object
	gone := false
	r.host.run.Load().refreshed.Store(true)
	_, err := r.operate(ctx, report, state.Object, "read", func(ctx context.Context) (err error) {
		if state.notes, err = readNotes(ctx, req.Private); err != nil {
			return err
		}
		client, err := r.resume(ctx, state.notes)
		if err != nil {
			return err
		}
		live, err = r.read(ctx, client, state)
		gone = converge.Gone(err)
		return err
	})
	switch {
	case gone:
		resp.State.RemoveResource(ctx)
	case err != nil:
		report.failure("Cannot read "+r.typeName+" "+label(state.Object), r.typeName, err,
			"It stays in the state as it was.")
	default:
		r.identify(ctx, resp.Identity, live)
		resp.State.Raw = s.encode(live, req.State.Raw.Type())
		if len(state.notes.Pending) > 0 {
			state.notes.Pending = nil
			resp.Diagnostics.Append(state.notes.write(ctx, resp.Private)...)
		}
	}
}

// read returns the refreshed state.
func (r Resource[C]) read(ctx context.Context, client C, state *State) (Object, error) {
	s := r.Schema
	live, err := r.Read(ctx, client, state)
	if err != nil {
		return nil, err
	}
	live = s.coerce(live.spelledAs(state.Object))
	state.notes.Links.narrow(s, live)
	return s.refresh(state.Object, live), nil
}

func (r *resourceAdapter[C]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	s, report := r.Resource.Schema, Report{&resp.Diagnostics}
	prior, planned, config := s.decode(req.State.Raw), s.decode(req.Plan.Raw), s.decode(req.Config.Raw)
	r.identify(ctx, resp.Identity, prior)
	n, err := readNotes(ctx, req.Private)
	if err != nil {
		report.failure("Cannot update "+r.typeName+" "+label(prior), r.typeName, err, "")
		return
	}
	var live Object
	left, err := r.operate(ctx, report, planned, "update", func(ctx context.Context) error {
		client, err := r.resume(ctx, n)
		change := r.newChange(report, prior, config, n)
		change.Object = planned
		if err == nil && r.Resource.Update != nil && !change.onlyLocal() {
			live, err = r.apply(ctx, client, change, r.Resource.Update)
		}
		return err
	})
	if err != nil {
		n.Pending = left.pending
		resp.State.Raw = s.encode(prior.With(s.owned(live)), req.State.Raw.Type())
		report.failure("Cannot update "+r.typeName+" "+label(prior), r.typeName, err,
			"The next plan shows what is left to do.")
	} else {
		n = notes{Links: links{}.collect(s, "", config)}
		resp.State.Raw = s.encode(s.fill(planned, live), req.Plan.Raw.Type())
	}
	resp.Diagnostics.Append(n.write(ctx, resp.Private)...)
}

func (r *resourceAdapter[C]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	report := Report{&resp.Diagnostics}
	state := &State{Object: r.Resource.Schema.decode(req.State.Raw)}
	left, err := r.operate(ctx, report, state.Object, "delete", func(ctx context.Context) (err error) {
		if state.notes, err = readNotes(ctx, req.Private); err != nil {
			return err
		}
		client, err := r.resume(ctx, state.notes)
		if err != nil {
			return err
		}
		if err := r.delete(ctx, client, state); !converge.Gone(err) {
			return err
		}
		return nil
	})
	if err == nil {
		return
	}
	report.failure("Cannot delete "+r.typeName+" "+label(state.Object), r.typeName, err, "It stays in the state.")
	if len(left.pending) > 0 || len(state.notes.Covered) > 0 {
		state.notes.Pending, state.notes.Covered = left.pending, nil
		resp.Diagnostics.Append(state.notes.write(ctx, resp.Private)...)
	}
}
