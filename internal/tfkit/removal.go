package tfkit

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
)

// Removal is the plan to delete an object, for good or in order to replace it.
type Removal struct {
	Report
	Run       *Run
	Prior     Object
	Replacing bool

	// stepAside takes this plan out of the run's activity.
	stepAside func()
	covered   []string
	order     func() Order
}

// Order tells when the engine will delete the object, as far as [Environment.DeleteOrder] can by its id.
func (r *Removal) Order() Order { return r.order() }

// AwaitOtherPlans waits some seconds for the notes of the resources that do not depend on this one.
func (r *Removal) AwaitOtherPlans(ctx context.Context) {
	r.await(ctx, func() bool { return false })
}

func (r *Removal) await(ctx context.Context, enough func() bool) {
	r.stepAside()
	r.Run.awaitPlans(ctx, enough)
}

// Cover tells Delete, through [State.Covered], of a change to another object that this plan
// holds too, but that the engine will start only after the deletion. It has no effect on a replacement.
func (r *Removal) Cover(change string) { r.covered = append(r.covered, change) }

// Covered returns what the plan of this deletion gave to [Removal.Cover].
func (s *State) Covered() []string { return s.notes.Covered }

// planRemoval plans a deletion with no replacement. What it learns reaches Delete in the planned private state.
func (r *resourceAdapter[C]) planRemoval(
	ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse,
) {
	report, prior := Report{&resp.Diagnostics}, r.Resource.Schema.decode(req.State.Raw)
	n, err := readNotes(ctx, req.Private)
	if err != nil || prior == nil {
		return // Delete reports it.
	}
	// A deletion that failed has left its plan's notes in the state.
	stale := n.HandedOver || len(n.Covered) > 0
	n.HandedOver, n.Covered = r.planDelete(ctx, &Removal{Report: report, Prior: prior})
	if stale || n.HandedOver || len(n.Covered) > 0 {
		resp.Diagnostics.Append(n.write(ctx, resp.Private)...)
	}
}

func (r *resourceAdapter[C]) planDelete(ctx context.Context, removal *Removal) (handedOver bool, covered []string) {
	if r.PlanDelete != nil {
		r.PlanDelete(removal.Report, removal.Prior)
	}
	if r.Protection != "" && removal.Prior.Bool(r.Protection) {
		removal.Warn("", "A protected object is to be deleted",
			"%s %s has %s on, so the API will refuse to delete it, and Settle never lifts a protection. "+
				"Apply %[3]s = false first.", r.typeName, label(removal.Prior), r.Protection)
	}
	client, err := r.host.client()
	if err != nil || r.Link == nil && r.PlanRemove == nil {
		return false, nil
	}
	if destroying, _ := r.host.environment.destroying(); destroying {
		return false, nil // Nothing stays that could be affected.
	}
	removal.order = func() Order { return r.host.environment.DeleteOrder(r.typeName, removal.Prior, "id") }
	removal.Run = r.host.run.Load()
	ctx, removal.stepAside = removal.Run.activity.Join(ctx)
	defer removal.stepAside()
	ctx, cancel := context.WithTimeout(ctx, r.host.Timeout)
	defer cancel()
	err = guard(func() error {
		if handedOver = r.planHandover(ctx, removal); !handedOver && r.PlanRemove != nil {
			r.PlanRemove(ctx, client, removal)
		}
		return nil
	})
	if err != nil {
		removal.failure("Cannot plan "+r.typeName, r.typeName, err, "")
	}
	return handedOver, removal.covered
}
