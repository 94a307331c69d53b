package ionos

import (
	"errors"
	"net/http"
	"slices"

	"github.com/settle/settle/internal/sim/ionos/products"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// products is the contract's other APIs, which see this one as a [products.CloudAPI].
func (s scope) products() products.Scope {
	return products.Scope{Store: &s.Products, Env: s.Env, Cloud: cloudAPI{s}}
}

type cloudAPI struct{ scope }

func (a cloudAPI) NewID() string        { return a.newID() }
func (a cloudAPI) NewPublicIP() string  { return a.newPublicIP() }
func (a cloudAPI) Reserve(value string) { a.Origins.Taken[value] = true }

// propsOf is nil for an entity that is not there yet.
func (a cloudAPI) propsOf(path string) wire.Props {
	if e := a.Entities.Get(path); e != nil && !e.Unborn {
		return e.Props
	}
	return nil
}

func (a cloudAPI) Location(datacenterID string) string {
	return a.propsOf("/datacenters/" + datacenterID).Str("location")
}

func (a cloudAPI) LAN(datacenterID, lanID string) wire.Props {
	return a.propsOf("/datacenters/" + datacenterID + "/lans/" + lanID)
}

func (a cloudAPI) ReservedIn(ip string) string {
	if block := a.blockOf(ip); block != nil {
		return block.Props.Str("location")
	}
	return ""
}

func (a cloudAPI) Owns(ip string) bool {
	return a.blockOf(ip) != nil || slices.ContainsFunc(a.members("datacenter"), func(dc *entity) bool {
		return within(ip, dc.Props.Str("ipv6CidrBlock"))
	})
}

func (a cloudAPI) UsesCertificate(id string) bool {
	return slices.ContainsFunc(a.members("application_load_balancer_rule"), func(rule *entity) bool {
		return slices.Contains(rule.Props.Strs("serverCertificates"), id)
	})
}

func (a cloudAPI) AddServer(datacenterID string, body wire.Props) (string, error) {
	dc := a.Entities.Get("/datacenters/" + datacenterID)
	if dc == nil {
		return "", errors.New(errNotFound.message)
	}
	servers, _ := dc.kind().relation("servers")
	job := work{Verb: verbCreate}
	c := call{scope: a.scope, req: &kernel.Request{Method: http.MethodPost}}
	server, no := c.build(&job, place{owner: dc, relation: servers}, body)
	if no == nil {
		no = a.perform(job, 0)
	}
	if no != nil {
		a.discard(job.Created)
		return "", errors.New(no.message)
	}
	return server.ID, nil
}

func (a cloudAPI) HasServer(datacenterID, id string) bool {
	return a.Entities.Get("/datacenters/"+datacenterID+"/servers/"+id) != nil
}

func (a cloudAPI) RemoveServer(datacenterID, id string, withVolumes bool) {
	a.destroy(a.Entities.Get("/datacenters/"+datacenterID+"/servers/"+id), withVolumes, 0)
}
