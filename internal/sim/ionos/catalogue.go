package ionos

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/sim/ionos/wire"
	"github.com/settle/settle/internal/sim/kernel"
)

// The limits of one server. [spec]
const (
	maxCores = 62
	maxRAM   = 245760
)

const gpuTemplateID = "6913ed82-a143-4c15-89ac-08fb375a97c5" // [tests]

var (
	catalogueDate = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

	// The ids of locations [docs], with names of which most are guesses. [assumed]
	locations = [][2]string{
		{"de/fra", "frankfurt"}, {"de/fra/2", "frankfurt-east"}, {"de/txl", "berlin"}, {"de/fkb", "karlsruhe"},
		{"es/vit", "logrono"}, {"fr/par", "paris"}, {"gb/lhr", "london"}, {"gb/bhx", "worcester"},
		{"us/las", "lasvegas"}, {"us/ewr", "newark"}, {"us/mci", "lenexa"},
	}
	features = wire.List( // [live]
		"cloud-init-private-image", "contract-identities", "k8s", "monitoring", "nic-hot-plug", "nic-hot-unplug",
		"pcc", "ssd", "ssd-storage-zoning", "vm-autoscaling", "vnf-lb", "vnf-nat",
	)
	cpuFamilies = []string{ // [report]
		"AMD_OPTERON", "AMD_EPYC", "AMD_TURIN", "INTEL_XEON", "INTEL_SKYLAKE", "INTEL_ICELAKE", "INTEL_SIERRAFOREST",
	}

	cubeTemplates = []struct { // [report]
		id, name          string
		cores, gb, diskGB float64
	}{
		{"72e73b81-8551-4e74-b398-fc63b39994af", "Basic Cube XS", 1, 2, 60},
		{"864c2c89-ea4d-4bf9-9a27-9acfeb436666", "Basic Cube S", 2, 4, 120},
		{"eda8d3b1-4d71-4502-8f22-2452adac0dc5", "Basic Cube M", 4, 8, 240},
		{"253eef63-b8b8-4c8e-9084-3ca298b3593f", "Basic Cube L", 8, 16, 480},
		{"6382dca7-d4de-4238-b138-bdc600dc733b", "Basic Cube XL", 16, 32, 960},
		{"987fb209-cc10-4acb-82d7-07833919f40f", "Memory Cube S", 2, 8, 120},
		{"e8a56b84-b717-42d9-85f6-123d12ed212e", "Memory Cube M", 4, 16, 240},
		{"639f65b6-48e5-4b12-b447-947385276a52", "Memory Cube L", 8, 32, 480},
		{"8937cbb6-11a0-4e98-b2a5-d076cbaba3af", "Memory Cube XL", 16, 64, 960},
	}

	// Aliases are those that clients use. [report] Names and sizes of disk images are made up. [assumed]
	images = []struct {
		name, licence string
		size          float64
		aliases       []string
		ids           map[string]string
	}{
		{"ubuntu-24.04-server-cloudimg-amd64", "LINUX", 3.5, []string{"ubuntu:latest", "ubuntu:24.04"}, nil},
		{"ubuntu-22.04-server-cloudimg-amd64", "LINUX", 2.2, []string{"ubuntu:22.04"}, nil},
		{"ubuntu-20.04-server-cloudimg-amd64", "LINUX", 2.2, []string{"ubuntu:20.04"}, nil},
		{"debian-12-genericcloud-amd64", "LINUX", 2, []string{"debian:latest", "debian:12"}, nil},
		{"debian-11-genericcloud-amd64", "LINUX", 2, []string{"debian:11"}, nil},
		{"rocky-9-genericcloud-amd64", "LINUX", 4, []string{"rocky:latest", "rocky:9"}, nil},
		{"sles-15sp7", "LINUX", 4, []string{"sles:15sp7"}, nil},
		{"windows-2022-server", "WINDOWS2022", 20, []string{"windows:latest", "windows:2022"}, nil},
		{"Ubuntu-22.04-live-server-amd64.iso", "LINUX", 1.4, []string{"ubuntu:22.04_iso"}, map[string]string{
			"de/fra": "aa97f2f4-ca28-11ec-925c-46570854dba1", // [tests]
		}},
		{"debian-10.0.0-amd64-netinst.iso", "LINUX", 0.33, []string{"debian:10_iso", "debian:latest_iso"},
			map[string]string{
				"de/txl": "0e4d57f9-cd78-11e9-b88c-525400f64d8d",
				"de/fra": "2e581ea0-cd77-11e9-b88c-525400f64d8d", // [live]
			}},
	}
)

func catalogueKinds() []kind {
	outputs := func(names ...string) []field { return lists.Each(names, output) }
	return []kind{
		{
			name: "location", apiType: "location",
			fields: outputs("name", "metroRegion", "features", "imageAliases", "cpuArchitecture"),
		},
		{
			name: "template", apiType: "template",
			fields: outputs("name", "cores", "ram", "storageSize", "storageType", "category", "gpus"),
		},
		{name: "image", apiType: "image", fields: slices.Concat(
			outputs(
				"name", "description", "location", "size", "licenceType",
				"applicationType", "imageType", "public", "cloudInit",
			),
			outputs("exposeSerial", "requireLegacyBios"), outputs(hotPlugs...), outputs(imageHotPlugs...),
			[]field{output("imageAliases").with(unordered)},
		)},
	}
}

// catalogue holds the entities that all contracts share.
var catalogue = sync.OnceValue(func() *world {
	w, _ := Cloud{}.NewWorld().(*world)
	s := scope{w, &kernel.Env{Now: catalogueDate}}
	for _, location := range locations {
		id := location[0]
		s.insert("location", root, "/locations", id, props{
			"name": location[1], "metroRegion": metroRegion(id), "features": features,
			"imageAliases": s.stockImages(id), "cpuArchitecture": cpuArchitecture(id),
		})
	}
	for _, t := range cubeTemplates {
		series, _, _ := strings.Cut(t.name, " ")
		s.insert("template", root, "/templates", t.id, props{
			"name": t.name, "cores": t.cores, "ram": t.gb * 1024,
			"storageSize": t.diskGB, "category": series + " Templates",
		})
	}
	s.insert("template", root, "/templates", gpuTemplateID, props{ // Its name and sizes are made up. [assumed]
		"name": "GPU S", "cores": 15.0, "ram": 204800.0, "storageSize": 1024.0,
		"storageType": "SSD Premium", "category": "GPU Templates",
		"gpus": []any{object{"vendor": "NVIDIA", "model": "H200", "type": "passthrough", "count": 1.0}},
	})
	return w
})

// stockImages adds a location's images and returns their aliases. An image has
// another id in each location. [live]
func (s scope) stockImages(location string) (aliases []any) {
	for _, image := range images {
		aliases = append(aliases, wire.List(image.aliases...)...)
		if metroRegion(location) != location {
			continue
		}
		p := props{
			"name": image.name, "description": "", "location": location,
			"size": image.size, "licenceType": image.licence,
			"imageType": "HDD", "cloudInit": "V1", "public": true, "imageAliases": wire.List(image.aliases...),
			"applicationType": "UNKNOWN", "exposeSerial": false,
			"requireLegacyBios": false, // Volumes made from it read false. [tests]
		}
		if strings.HasSuffix(image.name, ".iso") {
			p["imageType"], p["cloudInit"] = "CDROM", "NONE"
		}
		for _, name := range slices.Concat(hotPlugs, imageHotPlugs) {
			p[name] = slices.Contains(hotPlugs, name)
		}
		id, recorded := image.ids[location]
		if !recorded {
			id = uuid.NewSHA1(uuid.NameSpaceURL, []byte(location+"/"+image.name)).String()
		}
		s.insert("image", root, "/images", id, p)
	}
	return aliases
}

// metroRegion is the location whose images and IP blocks a location also uses. [tests]
func metroRegion(location string) string {
	if parts := strings.Split(location, "/"); len(parts) > 2 {
		return parts[0] + "/" + parts[1]
	}
	return location
}

func locationField() field {
	return choice("location", lists.Each(locations, func(l [2]string) string { return l[0] })...).with(fixed)
}

// offeredFamilies are the CPU families of a location, the default first.
func (s scope) offeredFamilies(location string) []string {
	if e := s.find("/locations/" + location); e != nil && e.Props.Has("cpuArchitecture") {
		return lists.Each(e.Props.Children("cpuArchitecture"), func(cpu props) string { return cpu.Str("cpuFamily") })
	}
	return usualFamilies(location)
}

// usualFamilies are those of the built-in catalogue. [assumed]
func usualFamilies(location string) []string {
	families := []string{"INTEL_SKYLAKE", "INTEL_ICELAKE", "AMD_EPYC"}
	if location == "us/las" { // [tests]
		return append([]string{"INTEL_XEON"}, families...)
	}
	return families
}

func cpuArchitecture(location string) []any {
	return lists.Each(usualFamilies(location), func(family string) any {
		vendor := "GenuineIntel"
		if strings.HasPrefix(family, "AMD") {
			vendor = "AuthenticAMD"
		}
		return object{"cpuFamily": family, "vendor": vendor, "maxCores": float64(maxCores), "maxRam": float64(maxRAM)}
	})
}

func (s scope) admitFamily(p props, location string) *refusal {
	if family := p.Str("cpuFamily"); family != "" && !slices.Contains(s.offeredFamilies(location), family) {
		return invalid("cpuFamily", "The CPU family %s is not offered in %s", family, location)
	}
	return nil
}
