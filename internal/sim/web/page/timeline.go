package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/kernel"
)

// A timeline's rows are shared out among its lanes, but each gets a few.
const (
	timelineRows  = 60
	leastLaneRows = 6
)

type timeline struct {
	Span  time.Duration
	Lanes []*lane
	// Load counts the unfinished jobs, shown or not.
	Load string
}

// lane is the queue of one data center, or all other work.
type lane struct {
	Key, Title, Load string
	// Rows are the unfinished jobs in their turn, and then the finished ones, the latest first. More did not fit.
	Rows []row
	More int
}

// row is one job. Its positions are percentages of the span: it waits from Accepted
// for Waiting, and works from Started for Working.
type row struct {
	Job kernel.Job
	// With names the other objects concerned, and Behind the job that this one waits for.
	Command, Target, With, Behind       string
	Took                                time.Duration
	Accepted, Waiting, Started, Working float64
}

// thinnestBar keeps work that took no time visible.
const thinnestBar = 0.6

func (s sheet) timeline(jobs []kernel.Job, filter Filter, now time.Time) timeline {
	rows := lists.Where(s.rows(jobs), func(r row) bool {
		return filter.finds(r.Command, r.Target, r.With, r.Job.Status, s.laneOf(r.Job).Title)
	})
	t := timeline{Lanes: s.lanes(rows), Load: cmp.Or(load(rows), "nothing under way")}
	first, last := now, time.Time{}
	for _, l := range t.Lanes {
		l.Load, l.More = load(l.Rows), max(len(l.Rows)-max(timelineRows/len(t.Lanes), leastLaneRows), 0)
		l.Rows = l.Rows[:len(l.Rows)-l.More]
		for _, r := range l.Rows {
			if r.Job.Accepted.Before(first) {
				first = r.Job.Accepted
			}
			if end := cmp.Or(r.Job.Finished, now); end.After(last) {
				last = end
			}
		}
	}
	span := max(last.Sub(first), time.Millisecond)
	for _, l := range t.Lanes {
		for i := range l.Rows {
			l.Rows[i].place(first, span, now)
		}
	}
	t.Span = rounded(span)
	return t
}

// rows words the jobs, which come oldest first, and puts them in a lane's order.
func (s sheet) rows(jobs []kernel.Job) []row {
	var open, finished []row
	ahead := map[kernel.Ref]row{}
	for _, job := range jobs {
		r := row{Job: job, Command: words(job.Command), Target: s.nameOf(job.Target)}
		// What has no name, such as an image of the catalogue, would only add a number.
		named := lists.Where(job.With, func(object kernel.Named) bool { return s.nameOf(object) != object.ID })
		r.With = strings.Join(lists.Each(named, s.kindAndName), ", ")
		if !job.Finished.IsZero() {
			finished = append(finished, r)
			continue
		}
		if other, waits := ahead[job.Queue.Ref]; waits && job.Status == "queued" {
			r.Behind = other.Command + " " + other.Target
		}
		if open = append(open, r); job.Queue.Kind != "" {
			ahead[job.Queue.Ref] = r
		}
	}
	slices.Reverse(finished)
	return append(open, finished...)
}

// nameOf prefers the name that an object has now to the one that it had.
func (s sheet) nameOf(object kernel.Named) string {
	return cmp.Or(s.objects[object.Ref].Name, object.Name, object.ID)
}

func (s sheet) kindAndName(object kernel.Named) string {
	return words(object.Kind) + " " + s.nameOf(object)
}

func (s sheet) laneOf(job kernel.Job) lane {
	if job.Queue.Kind != "datacenter" {
		return lane{}
	}
	return lane{Key: job.Queue.ID, Title: "Queue of " + s.nameOf(job.Queue)}
}

// lanes puts the busy lanes first.
func (s sheet) lanes(rows []row) (lanes []*lane) {
	byKey := map[string]*lane{}
	for _, r := range rows {
		l := s.laneOf(r.Job)
		if byKey[l.Key] == nil {
			byKey[l.Key], lanes = &l, append(lanes, &l)
		}
		byKey[l.Key].Rows = append(byKey[l.Key].Rows, r)
	}
	if other := byKey[""]; other != nil && len(lanes) > 1 {
		other.Title = "Outside the data centers"
	}
	order := func(l *lane) string { return fmt.Sprint(!l.Rows[0].Job.Finished.IsZero(), readingKey(l.Title), l.Key) }
	slices.SortFunc(lanes, func(a, b *lane) int { return strings.Compare(order(a), order(b)) })
	return lanes
}

func load(rows []row) string {
	var parts []string
	for _, status := range []string{"running", "queued"} {
		if count := len(lists.Where(rows, func(r row) bool { return r.Job.Status == status })); count > 0 {
			parts = append(parts, fmt.Sprint(count, " ", status))
		}
	}
	return strings.Join(parts, ", ")
}

func (r *row) place(first time.Time, span time.Duration, now time.Time) {
	at := func(moment time.Time) float64 {
		return (100 - thinnestBar) * float64(moment.Sub(first)) / float64(span)
	}
	end := cmp.Or(r.Job.Finished, now)
	start := cmp.Or(r.Job.Started, end)
	r.Took, r.Accepted, r.Started = rounded(end.Sub(r.Job.Accepted)), at(r.Job.Accepted), at(start)
	r.Waiting, r.Working = r.Started-r.Accepted, max(at(end)-r.Started, thinnestBar)
}

func rounded(d time.Duration) time.Duration {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond)
	case d < time.Minute:
		return d.Round(100 * time.Millisecond)
	}
	return d.Round(time.Second)
}
