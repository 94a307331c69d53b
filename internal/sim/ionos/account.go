package ionos

import (
	"cmp"
	"slices"
	"strings"

	"github.com/settle/settle/internal/lists"
)

const keysPerUser = 5 // [sdk]

var privileges = []string{ // [sdk]
	"createDataCenter", "createSnapshot", "reserveIp", "accessActivityLog",
	"createPcc", "s3Privilege", "createBackupUnit",
	"createInternetAccess", "createK8sCluster", "createFlowLog",
	"accessAndManageMonitoring", "accessAndManageCertificates",
	"manageDBaaS", "accessAndManageDns", "manageRegistry", "manageDataplatform",
	"accessAndManageLogging", "accessAndManageCdn",
	"accessAndManageVpn", "accessAndManageApiGateway", "accessAndManageKaas", "accessAndManageNetworkFileStorage",
	"accessAndManageAiModelHub", "accessAndManageIamResources", "createNetworkSecurityGroups",
}

func accountKinds() []kind {
	password := matching("password", `(?s).{5,}`).with(secret) // At least 5 characters [report], never returned. [live]
	return []kind{{
		name: "user", apiType: "user", methods: putMethods, stateless: true,
		fields: []field{ // [spec]
			text("firstname").with(required), text("lastname").with(required),
			matching("email", `[^@\s]+@[^@\s]+`).with(required),
			password.with(required), flag("administrator").or(false), flag("forceSecAuth").or(false),
			flag("secAuthActive").or(false), flag("active").or(true), output("s3CanonicalUserId"),
		},
		relations: []relation{
			{segment: "groups", kind: "group", list: func(s scope, user *entity) []*entity {
				return s.holders(user, "group")
			}},
			{segment: "s3keys", kind: "s3_key", unlisted: true},
		},
		check: func(c change) *refusal {
			if c.creating() && c.sent.Has("secAuthActive") { // [live]
				return invalid("secAuthActive", "Attribute is not allowed in create requests")
			}
			return checkUnique(c, "email") // [assumed]
		},
		settle: func(c change) {
			c.next["s3CanonicalUserId"] = cmp.Or(c.next.Str("s3CanonicalUserId"), digest("s3"+c.ID))
			c.next["email"] = strings.ToLower(c.next.Str("email")) // [tests]
		},
	}, {
		name: "group", apiType: "group", methods: putMethods, stateless: true,
		fields: append(flags(false, privileges...), text("name").with(required)),
		relations: []relation{
			{segment: "users", kind: "user", home: at("/um/users"), changed: delayPrivileges},
			{segment: "shares", kind: "share", unlisted: true},
		},
	}, {
		name: "share", apiType: "resource", methods: putMethods, stateless: true,
		fields: flags(false, "editPrivilege", "sharePrivilege"), // [spec]
		check:  checkShare,
	}, {
		name: "s3_key", apiType: "s3key", methods: putMethods, stateless: true,
		fields: []field{flag("active").or(true), output("secretKey")}, // [spec]
		id:     func(c change) string { return digest(c.newID())[:20] },
		accept: func(c change) { c.next["secretKey"], c.next["active"] = digest("secret"+c.ID), true },
		check:  checkKey,
	}, {
		name: "backup_unit", apiType: "backupunit", methods: allMethods,
		fields: []field{text("name").with(required | fixed), password, text("email")}, // [spec]
		extras: map[string]func(scope, *entity) object{
			"ssourl": func(_ scope, unit *entity) object {
				return object{"ssoUrl": "https://backup.example.com/" + unit.ID}
			},
		},
		check: func(c change) *refusal { return checkUnique(c, "name") }, // [live]
	}}
}

func checkUnique(c change, name string) *refusal {
	for _, other := range c.members(c.Kind) {
		if other != c.entity && strings.EqualFold(other.Props.Str(name), c.next.Str(name)) {
			return invalid(name, "The %s is already taken", name)
		}
	}
	return nil
}

// delayPrivileges makes a membership take effect late. [tests]
func delayPrivileges(s scope, _, user *entity) {
	if s.Strict(latePrivileges) {
		user.HeldUntil = s.Now.Add(s.Draw(leastLag, mostLag))
	}
}

func checkKey(c change) *refusal {
	switch user := c.find(c.Parent); {
	case !c.creating() || c.Pending > 0:
		return nil
	case len(c.below(user, "s3keys")) > keysPerUser:
		return refused("A user has at most %d keys", keysPerUser)
	case c.Now.Before(user.HeldUntil): // [tests]
		return refused("The user needs to be part of a group that has ACCESS_S3_OBJECT_STORAGE privilege")
	}
	return nil
}

func checkShare(c change) *refusal {
	switch {
	case !slices.ContainsFunc(c.shareable(), func(e *entity) bool { return e.ID == c.ID }):
		// Its id is the resource's. [tests]
		return errNotFound
	case c.creating() && c.Pending == 0 && c.Strict(oneShareAtATime) && // Several at once fail. [tests]
		slices.ContainsFunc(c.members("share"), func(other *entity) bool { return other != c.entity && other.Unborn }):
		return refused("Another share is being created")
	}
	return nil
}

func (s scope) shareable() []*entity { // [spec]
	shared := []string{"datacenter", "snapshot", "ipblock", "cross_connect", "backup_unit", "k8s_cluster"}
	return slices.Concat(lists.Each(shared, s.members)...)
}

// dropShares ends the shares of a deleted resource. [assumed]
func (s scope) dropShares(e *entity) {
	if e.Parent != "" {
		return
	}
	for _, share := range s.members("share") {
		if share.ID == e.ID {
			s.remove(share)
		}
	}
}
