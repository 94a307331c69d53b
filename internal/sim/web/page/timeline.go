package page

import (
	"cmp"
	"slices"
	"time"

	"github.com/settle/settle/internal/sim/kernel"
)

// timelineRows is how many of the latest jobs a timeline shows.
const timelineRows = 60

type timeline struct {
	Span time.Duration
	Rows []row
	// Open counts the unfinished jobs, shown or not.
	Open int
}

// row is one job. Its positions are percentages of the span: it waits from Accepted
// for Waiting, and works from Started for Working.
type row struct {
	Command, Target, Status             string
	Took                                time.Duration
	Accepted, Waiting, Started, Working float64
}

// thinnestBar keeps work that took no time visible.
const thinnestBar = 0.6

func (s sheet) timeline(jobs []kernel.Job, lastNames map[kernel.Ref]string, now time.Time) timeline {
	var t timeline
	if len(jobs) == 0 {
		return t
	}
	for _, job := range jobs {
		if job.Finished.IsZero() {
			t.Open++
		}
	}
	jobs = jobs[max(len(jobs)-timelineRows, 0):]
	first, last := jobs[0].Accepted, jobs[0].Accepted
	for _, job := range jobs {
		if end := cmp.Or(job.Finished, now); end.After(last) {
			last = end
		}
	}
	span := max(last.Sub(first), time.Millisecond)
	at := func(moment time.Time) float64 {
		return (100 - thinnestBar) * float64(moment.Sub(first)) / float64(span)
	}
	for _, job := range slices.Backward(jobs) {
		end := cmp.Or(job.Finished, now)
		start := cmp.Or(job.Started, end)
		target, exists := s.objects[job.Target.Ref]
		if !exists {
			target.Name = cmp.Or(lastNames[job.Target.Ref], words(job.Target.Kind)+" "+job.Target.ID)
		}
		t.Rows = append(t.Rows, row{
			Command: words(job.Command), Target: title(target),
			Status: job.Status, Took: rounded(end.Sub(job.Accepted)),
			Accepted: at(job.Accepted), Waiting: at(start) - at(job.Accepted),
			Started: at(start), Working: max(at(end)-at(start), thinnestBar),
		})
	}
	t.Span = rounded(span)
	return t
}

func rounded(d time.Duration) time.Duration {
	if d < time.Second {
		return d.Round(time.Millisecond)
	}
	return d.Round(100 * time.Millisecond)
}
