package ionos

// The switches. Each is a point on which the sources are silent or disagree, and
// is on under --strict.
const (
	hiddenUntilDone    = "ionos-hidden-until-done"
	lateNIC            = "ionos-late-nic"
	lateRelease        = "ionos-late-release"
	lateRefusals       = "ionos-late-refusals"
	latePrivileges     = "ionos-late-privileges"
	shuffled           = "ionos-shuffled"
	sharedQueue        = "ionos-shared-queue"
	lowReadLimit       = "ionos-low-read-limit"
	noRetryAfter       = "ionos-no-retry-after"
	terseLog           = "ionos-terse-log"
	lanDeleteUnplugs   = "ionos-lan-delete-unplugs"
	ssdIsPremium       = "ionos-ssd-is-premium"
	backupAddsNIC      = "ionos-backup-adds-nic"
	backupUnitBusy     = "ionos-backup-unit-busy"
	frozenCubes        = "ionos-frozen-cubes"
	staleActive        = "ionos-stale-active"
	oneShareAtATime    = "ionos-one-share-at-a-time"
	goneKeyIsInvalid   = "ionos-gone-key-is-invalid"
	detachFirst        = "ionos-detach-first"
	firstVolumeNotBoot = "ionos-no-boot-volume"
	fixedFlowLogs      = "ionos-fixed-flow-logs"
	untrackedBackups   = "ionos-untracked-backup-units"
)

var switches = []string{
	hiddenUntilDone, lateNIC, lateRelease, lateRefusals, latePrivileges, shuffled, sharedQueue,
	lowReadLimit, noRetryAfter, terseLog, lanDeleteUnplugs, ssdIsPremium, backupAddsNIC,
	backupUnitBusy, frozenCubes, staleActive, oneShareAtATime, goneKeyIsInvalid, detachFirst, firstVolumeNotBoot,
	fixedFlowLogs, untrackedBackups,
}
