// Package nfs declares NFS clusters and their shares.
package nfs

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/ionos/managed"
	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/ionos/provider/product"
	"github.com/settle/settle/internal/tfkit"
)

// Resources declares them all.
func Resources() []kit.Resource { return product.Resources(clusters, shares) }

// Sources declares their data sources.
func Sources() []kit.DataSource {
	// The official data source has blocks here, with nothing required.
	groups := tfkit.Schema{"client_groups": shares.Fields["client_groups"].Attr.Items(0, 0)}.
		Edit("client_groups.hosts", tfkit.Attr.OptionalComputed).
		Edit("client_groups.ip_networks", tfkit.Attr.OptionalComputed)
	return []kit.DataSource{
		clusters.Source(product.Search{Noun: "NFS Cluster", Partial: true}),
		shares.Source(product.Search{
			Noun: "NFS Share", Partial: true, Ignored: []string{"uid", "gid", "quota"}, Schema: groups,
		}),
	}
}

var clusters = &product.Kind{
	Name:    "nfs_cluster",
	Doc:     "A file server.",
	Service: managed.NFS,
	Path:    "/clusters",
	API:     managed.Collection{Noun: "NFS cluster"},
	Fields: kit.Fields{
		"location":  product.Location(managed.NFS),
		"name":      kit.NameField,
		"size":      product.Count("Its size, from 2 to 42 TiB. It cannot shrink."),
		"size_unit": kit.Choice("The unit of the size.", "TiB", "GiB").CloudChosen(),
		"connections": kit.Blocks("The LAN that it is reached in.", product.InLAN("lan", kit.Fields{
			"ip_address": product.Range("Its address there, such as `192.168.1.10/24`.").Required(),
		})).Items(1, 1),
		"nfs": kit.Block("The protocol.", kit.Fields{
			"min_version": product.Word("The oldest version that clients may use, such as `4.2`.").CloudChosen(),
		}).CloudChosen(),
	},
	Holds:   "all its files",
	Rules:   planCluster,
	Respell: keepUnit,
}

// gibibytes is a cluster's size, or 0 while that is not known.
func gibibytes(cluster tfkit.Object) int64 {
	size, _ := strconv.ParseInt(fmt.Sprint(cluster["size"]), 10, 64)
	if strings.EqualFold(kit.TextAt(cluster, "size_unit"), "GiB") {
		return size
	}
	return size * 1024
}

func planCluster(change *tfkit.Change) {
	if change.Creating() || change.Replacing() {
		return
	}
	if change.Known("size", "size_unit") {
		product.ForbidFall(change, "size", fmt.Sprint(gibibytes(change.Prior)), fmt.Sprint(gibibytes(change.Object)))
	}
	if change.Changed("connections") {
		change.Warn("connections", "The change will probably be refused",
			"IONOS's manual says that the connections of an NFS cluster cannot be changed.")
	}
}

// keepUnit knows that a size may read back in the other unit.
func keepUnit(read, known tfkit.Object) tfkit.Object {
	if gibibytes(read) != gibibytes(known) {
		return nil
	}
	return tfkit.Object{"size": known.Get("size"), "size_unit": cmp.Or(known.String("size_unit"), "TiB")}
}

var shares = &product.Kind{
	Name:     "nfs_share",
	Doc:      "A folder that an NFS cluster exports.",
	Service:  managed.NFS,
	Parent:   clusters,
	ParentID: "cluster_id",
	Path:     "/shares",
	API:      managed.Collection{Noun: "NFS share"},
	Fields: kit.Fields{
		"location": product.Location(managed.NFS),
		"name":     kit.NameField,
		"quota":    product.Count("Its limit in MiB, or 0 for none.").Or(0),
		// The API's own default is 65534, but the official provider sends 0.
		"uid": product.Count("The user who owns it.").Or(0),
		"gid": product.Count("The group that owns it.").Or(0),
		"client_groups": kit.Blocks("Who may mount it.", kit.Fields{
			"description": kit.Text("Who they are."),
			"ip_networks": product.List("Their ranges.", kit.AnyText.Same(tfkit.SameRange)).Required(),
			"hosts":       product.List("Their addresses or names.", kit.AnyText.Same(tfkit.SameIP)).Required(),
			"nfs": kit.Block("How they mount it.", kit.Fields{
				"squash": kit.Choice("Which users count as anonymous.", "none", "root-anonymous", "all-anonymous").
					CloudChosen(),
			}).CloudChosen(),
		}).Items(1, 0),
		"nfs_path": product.Shown("The path to mount.", "metadata.nfsPath"),
	},
	Holds: "all its files",
	Amend: completeClientGroups,
}

// completeClientGroups keeps the way back open: the official provider crashes on a group that lacks either.
func completeClientGroups(_ *tfkit.Change, p cloud.Props) error {
	groups, _ := p["clientGroups"].([]cloud.Props)
	for _, group := range groups {
		group["description"] = group.String("description")
		group.Put("nfs.squash", cmp.Or(group.Nested("nfs").String("squash"), "none"))
	}
	return nil
}
