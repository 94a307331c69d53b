package provider

import (
	"context"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

var (
	hotPlugs      = []string{"cpu_hot_plug", "ram_hot_plug", "nic_hot_plug", "nic_hot_unplug", "disc_virtio_hot_plug", "disc_virtio_hot_unplug"}
	imageHotPlugs = []string{"cpu_hot_unplug", "ram_hot_unplug", "disc_scsi_hot_plug", "disc_scsi_hot_unplug"}
	// fixedOnVolume are the attributes that only a new volume can take.
	fixedOnVolume = []string{"disk_type", "availability_zone", "user_data", "backup_unit_id"}
)

func hotPlugFields(names ...string) fields {
	out := fields{}
	for _, name := range names {
		out[name] = output(tfkit.Bool("Whether the system on it supports " + strings.ReplaceAll(name, "_", " ") + "."))
	}
	return out
}

// licenceType may be overruled by the image's, so the state keeps what was asked for.
func licenceType() field {
	f := prop(tfkit.String("The operating system's licence, such as `LINUX`. A volume with no image needs one.").OptionalComputed().Same(sameFold)).orNull()
	f.sticky, f.send = true, func(value any) any { text, _ := value.(string); return strings.ToUpper(text) }
	return f
}

func volumeFields() fields {
	diskType := choice("The kind of storage.", "HDD", "SSD", "SSD Standard", "SSD Premium", "DAS").required().once().as("type")
	diskType.attr = diskType.attr.Same(func(a, b string) bool {
		premium := func(text string) bool { return sameFold(text, "SSD") || sameFold(text, "SSD Premium") }
		return sameFold(a, b) || premium(a) && premium(b)
	})
	backupUnit := fixed(tfkit.String("The backup unit to register it with.").OptionalComputed().Unreadable()).as("backupunitId").orNull()
	backupUnit.sticky = true
	return hotPlugFields(hotPlugs...).with(fields{
		"name":                text("The name."),
		"size":                number("The size in GB. It can only grow.", 0, 1<<20).cloudChosen().orNull(),
		"disk_type":           diskType,
		"bus":                 choice("How the server sees it.", "VIRTIO", "IDE").cloudChosen(),
		"availability_zone":   choice("Its zone.", "AUTO", "ZONE_1", "ZONE_2", "ZONE_3").cloudChosen().once(),
		"licence_type":        licenceType(),
		"user_data":           fixed(tfkit.String("The cloud-init configuration, in base64.").OptionalComputed().Check(isBase64)).orNull().unreadable(),
		"backup_unit_id":      backupUnit,
		"expose_serial":       prop(tfkit.Bool("Whether the guest sees its serial number.").OptionalComputed()),
		"require_legacy_bios": prop(tfkit.Bool("Whether it needs a BIOS to boot, not UEFI.").OptionalComputed()),
		"boot_server":         output(tfkit.String("The server that it is attached to.")),
		"device_number":       output(tfkit.Int("Its number among the server's volumes.")),
		"pci_slot":            output(tfkit.Int("Its PCI slot.")),
	})
}

func checkGrowth(report tfkit.Report, place string, prior, planned object) {
	if tfkit.Given(planned["size"]) && prior != nil && planned.Int("size") < prior.Int("size") {
		report.Fail(place, "A volume cannot shrink", "The volume has %d GB, and the API cannot take it down to %d. Undo the change, or use a new volume.", prior.Int("size"), planned.Int("size"))
	}
}

func volumeKind() kind {
	s := byName("volume")
	s.says = headlines{both: upperCaseBoth, neither: "please provide either the volume ID or name", byID: "an error occurred while fetching volume with ID"}
	s.hide = []string{"server_id", "image_name", "image_id", "ssh_keys", "ssh_key_path", "pci_slot", "allow_replace"}
	return kind{
		name: "volume", doc: "A disk, attached to a server.", path: datacenterPath + "/volumes", search: s,
		fields: volumeFields().with(credentialFields()).with(fields{
			"size":          volumeFields()["size"].required(),
			"server_id":     output(tfkit.String("The server to attach it to.").Required().Check(isID("server_id"))).as("bootServer"),
			"image_name":    aside(imageNameAttr.Optional()),
			"image":         output(tfkit.String("The id of the image or snapshot that it was made from.")),
			"image_id":      output(tfkit.String("The same as `image`.")).as("image"),
			"sshkey":        aside(tfkit.String("Always empty: the API does not return keys.")),
			"allow_replace": allowReplace,
		}),
		plan: planVolume,
		create: func(ctx context.Context, here at, change *tfkit.Change, how *cloud.Creation) error {
			// One request both makes and attaches it, so that no error leaves it half done.
			how.Via = serverPath.of(change.Object) + "/volumes"
			return addImage(ctx, here, how.Properties, change.String("image_name"), change.Object)
		},
		parts:      []part{{write: moveVolume}},
		importPath: serverPath,
	}
}

func planVolume(ctx context.Context, c *cloud.Client, change *tfkit.Change) error {
	if change.Creating() {
		checkImage(ctx, c, change, change.Get("image_name"), change.Object, change.Config)
		return nil
	}
	if change.Changed("image_name") && change.Prior.Has("image_name") && !change.Bool("allow_replace") {
		change.Warn("image_name", "The volume keeps its image", "An image is used once, when a volume is made. Set allow_replace = true to make a new volume from it.")
		change.Keep("image_name")
	}
	guardReplacement(change, changedAmong(change, append(fixedOnVolume, "image_name")...)...)
	if !change.Replacing() {
		checkGrowth(change.Report, "size", change.Prior, change.Object)
		warnOfLateCredentials(change)
	}
	if change.Changed("server_id") {
		change.Recompute("boot_server", "device_number", "pci_slot")
	}
	return nil
}

func moveVolume(ctx context.Context, here at, live cloud.Entity, change *tfkit.Change) (bool, error) {
	holder := live.Properties.String("bootServer")
	if holder == change.String("server_id") {
		return false, nil
	}
	if holder != "" {
		if err := here.SetLink(ctx, datacenterPath.ref(change.Object).Below("servers", holder), "volumes", live.ID, false); err != nil {
			return true, err
		}
	}
	return true, here.SetLink(ctx, serverPath.ref(change.Object), "volumes", live.ID, true)
}
