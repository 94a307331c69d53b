package volumes

import (
	"strings"

	"github.com/settle/settle/internal/ionos/provider/kit"
	"github.com/settle/settle/internal/tfkit"
)

var (
	hotPlugs = []string{
		"cpu_hot_plug", "ram_hot_plug", "nic_hot_plug", "nic_hot_unplug", "disc_virtio_hot_plug",
		"disc_virtio_hot_unplug",
	}
	imageHotPlugs = []string{"cpu_hot_unplug", "ram_hot_unplug", "disc_scsi_hot_plug", "disc_scsi_hot_unplug"}
	// FixedOnVolume are the attributes that only a new volume can take.
	FixedOnVolume = []string{"disk_type", "availability_zone", "user_data", "backup_unit_id"}
)

func hotPlugFields(names ...string) kit.Fields {
	out := kit.Fields{}
	for _, name := range names {
		out[name] = kit.Output(tfkit.Bool("Whether the system on it supports " +
			strings.ReplaceAll(name, "_", " ") + "."))
	}
	return out
}

// licenceType may be overruled by the image's, so the state keeps what was asked for.
func licenceType() kit.Field {
	f := kit.Prop(tfkit.String("The operating system's licence, such as `LINUX`. A volume with no image needs one.").
		OptionalComputed().Same(strings.EqualFold)).OrNull()
	f.Sticky, f.Send = true, func(value any) any { text, _ := value.(string); return strings.ToUpper(text) }
	return f
}

// Fields are those that a server's volume block has too.
func Fields() kit.Fields {
	diskType := kit.Choice("The kind of storage.", "HDD", "SSD", "SSD Standard", "SSD Premium", "DAS").
		Required().Once().As("type")
	diskType.Attr = diskType.Attr.Same(func(a, b string) bool {
		premium := func(text string) bool {
			return strings.EqualFold(text, "SSD") || strings.EqualFold(text, "SSD Premium")
		}
		return strings.EqualFold(a, b) || premium(a) && premium(b)
	})
	backupUnit := kit.Fixed(tfkit.String("The backup unit to register it with.").OptionalComputed().Unreadable()).
		As("backupunitId").OrNull().RefersTo("ionoscloud_backup_unit")
	backupUnit.Sticky = true
	return hotPlugFields(hotPlugs...).With(kit.Fields{
		"name":      kit.Text("The name."),
		"size":      kit.Number("The size in GB. It can only grow.", 0, 1<<20).CloudChosen().OrNull(),
		"disk_type": diskType,
		"bus":       kit.Choice("How the server sees it.", "VIRTIO", "IDE").CloudChosen().Usually("VIRTIO"),
		"availability_zone": kit.Choice("Its zone.", "AUTO", "ZONE_1", "ZONE_2", "ZONE_3").
			CloudChosen().Once().Usually("AUTO"),
		"licence_type": licenceType(),
		"user_data": kit.Fixed(tfkit.String("The cloud-init configuration, in base64.").OptionalComputed().
			Secret().Check(isBase64)).OrNull().Unreadable(),
		"backup_unit_id": backupUnit,
		"expose_serial": kit.Prop(tfkit.Bool("Whether the guest sees its serial number.").OptionalComputed()).
			Usually(false),
		"require_legacy_bios": kit.Prop(tfkit.Bool("Whether it needs a BIOS to boot, not UEFI.").OptionalComputed()),
		"boot_server":         kit.Output(tfkit.String("The server that it is attached to.")),
		"device_number":       kit.Output(tfkit.Int("Its number among the server's volumes.")),
		"pci_slot":            kit.Output(tfkit.Int("Its PCI slot.")),
	})
}

// CheckGrowth fails the plan of a volume that would shrink.
func CheckGrowth(report tfkit.Report, place string, prior, planned tfkit.Object) {
	if tfkit.Given(planned["size"]) && prior != nil && planned.Int("size") < prior.Int("size") {
		report.Fail(place, "A volume cannot shrink",
			"The volume has %d GB, and the API cannot take it down to %d. Undo the change, or use a new volume.",
			prior.Int("size"), planned.Int("size"))
	}
}
