package cloud

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/lists"
)

// SetLink adds an object to one of the owner's collections of references, or takes
// it out: a volume of a server, a user of a group. The object itself stays.
func (c *Client) SetLink(ctx context.Context, owner Ref, collection, id string, linked bool) error {
	owner.Depth = 1
	shows := func(live Entity) bool { _, found := live.Child(collection, id); return found == linked }
	// Both ends of a link may ask for it in one apply.
	err := c.runtime.Hold(ctx, func(ctx context.Context) error {
		live, err := c.Live(ctx, owner)
		if err != nil || shows(live) {
			return err
		}
		if linked {
			err = c.send(ctx, http.MethodPost, owner.Path+"/"+collection, Props{"id": id}, owner.Path)
		} else {
			err = c.send(ctx, http.MethodDelete, owner.Below(collection, id).Path, nil, owner.Path)
		}
		if err == nil {
			_, err = c.until(ctx, owner, shows)
		}
		return err
	}, owner.Below(collection, id).Path)
	if !linked {
		return converge.UnlessGone(err)
	}
	return err
}

// SetSecurityGroups makes a server or a NIC a member of exactly these groups.
func (c *Client) SetSecurityGroups(ctx context.Context, member Ref, ids []string) error {
	member.Depth = 1
	if err := c.send(ctx, http.MethodPut, member.Path+"/securitygroups", Props{"ids": ids}, member.Path); err != nil {
		return err
	}
	_, err := c.until(ctx, member, func(live Entity) bool {
		return lists.SameMembers(live.ChildIDs("securitygroups"), ids)
	})
	return err
}

// Labels reads an object's labels.
func (c *Client) Labels(ctx context.Context, owner Ref) (map[string]string, error) {
	items, err := c.List(ctx, Ref{Path: owner.Path + "/labels"}, nil)
	labels := map[string]string{}
	for _, item := range items {
		labels[item.Properties.String("key")] = item.Properties.String("value")
	}
	return labels, err
}

// SetLabels gives an object exactly these labels. Such writes take effect at once.
func (c *Client) SetLabels(ctx context.Context, owner Ref, wanted map[string]string) error {
	live, err := c.Labels(ctx, owner)
	if err != nil {
		return err
	}
	var errs []error
	set := func(key string, r api.Request) {
		errs = append(errs, c.runtime.Write(ctx, converge.Write{
			Send: func(ctx context.Context) error { _, err := c.conn.Call(ctx, r, nil); return err },
			Look: func(ctx context.Context) (bool, error) {
				now, err := c.Labels(ctx, owner)
				value, found := now[key]
				return err == nil && value == wanted[key] && found == (r.Method != http.MethodDelete), err
			},
		}))
	}
	for key := range live {
		if _, keep := wanted[key]; !keep {
			set(key, api.Request{Method: http.MethodDelete, Path: owner.Below("labels", key).Path})
		}
	}
	for key, value := range wanted {
		body := Props{"properties": Props{"key": key, "value": value}}
		if was, found := live[key]; !found {
			set(key, api.Request{Method: http.MethodPost, Path: owner.Path + "/labels", Body: body})
		} else if was != value {
			set(key, api.Request{Method: http.MethodPut, Path: owner.Below("labels", key).Path, Body: body})
		}
	}
	return errors.Join(errs...)
}

// FailoverNIC returns the NIC that leads an address's failover group in a LAN, or "".
func FailoverNIC(lan Entity, ip string) string {
	for _, entry := range lan.Properties.Objects("ipFailover") {
		if SameHost(entry.String("ip"), ip) {
			return entry.String("nicUuid")
		}
	}
	return ""
}

// SetFailover changes one entry of a LAN's failover list; no NIC removes it. The
// API takes only the whole list, so writers take turns. If there is an entry
// already, taken may object to its being changed.
func (c *Client) SetFailover(ctx context.Context, lan Ref, ip, nic string, taken func(nic string) error) error {
	return c.runtime.Hold(ctx, func(ctx context.Context) error {
		live, err := c.Live(ctx, lan)
		if err != nil {
			return err
		}
		current := FailoverNIC(live, ip)
		if current != "" && taken != nil {
			return taken(current)
		}
		if current == nic {
			return nil
		}
		entries := slices.DeleteFunc(live.Properties.Objects("ipFailover"), func(entry Props) bool {
			return SameHost(entry.String("ip"), ip)
		})
		if nic != "" {
			entries = append(entries, Props{"ip": ip, "nicUuid": nic})
		}
		_, err = c.Update(ctx, lan, Props{"ipFailover": entries})
		return err
	}, "the failover list of "+lan.Path)
}
