package hetzner

import (
	"encoding/json"
	"fmt"
	"reflect"
)

// effect is what an action changes when it ends. It is plain data, so that work
// under way survives a restart.
type effect interface {
	// apply makes the change. An error ends the action in that error.
	apply(c *call) error
}

// checker is an effect with preconditions. They are tested when the request comes,
// and again when the work ends, since other work may have ended in between.
type checker interface{ check(c *call) error }

// undoer is an effect whose request reserved something, to be released on failure.
type undoer interface{ undo(c *call) }

func checkEffect(c *call, e effect) error {
	if checked, is := e.(checker); is {
		return checked.check(c)
	}
	return nil
}

// event is the end of an action, an effect with no action, or both.
type event struct {
	action int64
	effect effect
}

type storedEvent struct {
	Action int64           `json:"action,omitempty"`
	Name   string          `json:"name,omitempty"`
	Data   json.RawMessage `json:"data,omitempty"`
}

// effectTypes fixes the name under which each effect is stored.
var effectTypes = map[string]effect{
	"set_protection":       &setProtection{},
	"set_pointer":          &setPointer{},
	"finish_server":        &finishServer{},
	"release_server":       &releaseServer{},
	"change_server":        &changeServer{},
	"set_power":            &setPower{},
	"signal_shutdown":      &signalShutdown{},
	"halt_guest":           &haltGuest{},
	"expire_rescue":        &expireRescue{},
	"finish_image":         &finishImage{},
	"join_group":           &joinGroup{},
	"leave_group":          &leaveGroup{},
	"assign_primary_ip":    &assignPrimaryIP{},
	"unassign_primary_ip":  &unassignPrimaryIP{},
	"assign_floating_ip":   &assignFloatingIP{},
	"unassign_floating_ip": &unassignFloatingIP{},
	"add_subnet":           &addSubnet{},
	"delete_subnet":        &deleteSubnet{},
	"add_route":            &addRoute{},
	"delete_route":         &deleteRoute{},
	"widen_network":        &widenNetwork{},
	"join_network":         &joinNetwork{},
	"leave_network":        &leaveNetwork{},
	"set_aliases":          &setAliases{},
	"set_rules":            &setRules{},
	"apply_firewall":       &applyFirewall{},
	"remove_firewall":      &removeFirewall{},
	"match_selectors":      &matchSelectors{},
	"finish_volume":        &finishVolume{},
	"attach_volume":        &attachVolume{},
	"detach_volume":        &detachVolume{},
	"resize_volume":        &resizeVolume{},
	"finish_load_balancer": &finishBalancer{},
	"drop_load_balancer":   &dropBalancer{},
	"change_load_balancer": &changeBalancer{},
	"add_service":          &addService{},
	"update_service":       &updateService{},
	"delete_service":       &deleteService{},
	"add_target":           &addTarget{},
	"remove_target":        &removeTarget{},
	"issue_certificate":    &issueCertificate{},
	"finish_zone":          &finishZone{},
	"change_zone":          &changeZone{},
	"finish_rrset":         &finishRRSet{},
	"change_rrset":         &changeRRSet{},
	"finish_in_box":        &finishInBox{},
	"drop_from_box":        &dropFromBox{},
	"change_box":           &changeBox{},
	"change_subaccount":    &changeSubaccount{},
	"roll_back":            &rollBack{},
}

// MarshalJSON stores the effect with its name.
func (e event) MarshalJSON() ([]byte, error) {
	stored := storedEvent{Action: e.action}
	if e.effect == nil {
		return json.Marshal(stored)
	}
	for name, sample := range effectTypes {
		if reflect.TypeOf(sample) == reflect.TypeOf(e.effect) {
			data, err := json.Marshal(e.effect)
			if err != nil {
				return nil, err
			}
			stored.Name, stored.Data = name, data
			return json.Marshal(stored)
		}
	}
	return nil, fmt.Errorf("effect %T has no stored name", e.effect)
}

// UnmarshalJSON restores the effect by its name.
func (e *event) UnmarshalJSON(data []byte) error {
	var stored storedEvent
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	if e.action = stored.Action; stored.Name == "" {
		return nil
	}
	sample, known := effectTypes[stored.Name]
	if !known {
		return fmt.Errorf("unknown effect %q", stored.Name)
	}
	e.effect, _ = reflect.New(reflect.TypeOf(sample).Elem()).Interface().(effect)
	return json.Unmarshal(stored.Data, e.effect)
}
