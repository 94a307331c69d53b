package products

// The switches, which are on under --strict.
const (
	staleAvailable = "ionos-stale-available"
	oneWriteAtOnce = "ionos-one-write-per-cluster"
	putNeedsObject = "ionos-put-only-updates"
	otherSpellings = "ionos-other-spellings"
	earlyKafkaRead = "ionos-early-kafka-read"
	shuffledLists  = "ionos-shuffled-products"
	replicasStay   = "ionos-replicas-stay"
)

// Switches names them all.
func Switches() []string {
	return []string{
		staleAvailable, oneWriteAtOnce, putNeedsObject, otherSpellings, earlyKafkaRead, shuffledLists, replicasStay,
	}
}
