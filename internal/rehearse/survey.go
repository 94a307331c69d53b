package rehearse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/settle/settle/internal/engine"
	"github.com/settle/settle/internal/engine/sandbox"
	"github.com/settle/settle/internal/lists"
	"github.com/settle/settle/internal/providers"
	"github.com/settle/settle/internal/sim"
	"github.com/settle/settle/internal/sim/kernel"
	"github.com/settle/settle/internal/sim/twin"
	"github.com/settle/settle/internal/tfkit"
)

// cloud is how to read one cloud.
type cloud struct {
	survey func(context.Context, twin.Source) (*kernel.Capture, error)
	// fallbacks holds, for each setting that picks a project, the variable that it is otherwise read from.
	fallbacks map[string]string
}

var clouds = map[engine.Provider]cloud{
	engine.Hcloud: {sim.SurveyHetzner, map[string]string{"token": "HCLOUD_TOKEN", "endpoint": "HCLOUD_ENDPOINT"}},
	engine.Ionoscloud: {sim.SurveyIonos, map[string]string{
		"token": "IONOS_TOKEN", "username": "IONOS_USERNAME", "password": "IONOS_PASSWORD",
		"endpoint": "IONOS_API_URL", "contract_number": "IONOS_CONTRACT_NUMBER",
		"s3_access_key": "IONOS_S3_ACCESS_KEY", "s3_secret_key": "IONOS_S3_SECRET_KEY",
	}},
}

// account is the provider blocks that lead to one project.
type account struct {
	sandbox.Login
	blocks []string
	// identity holds its settings as they count, from the block or the environment.
	identity map[string]string
	// secrets are those of all its blocks, and otherKeys is set if they differ in their keys for object storage.
	secrets   []string
	otherKeys bool
}

var storageKeys = []string{"s3_access_key", "s3_secret_key"}

// joins reports whether a block leads to the account's project. The keys of object storage decide only without a login.
func (a *account) joins(identity map[string]string) bool {
	hasLogin := identity["token"]+identity["username"] != ""
	for name, value := range identity {
		if a.identity[name] != value && (!hasLogin || !slices.Contains(storageKeys, name)) {
			return false
		}
	}
	return true
}

func accountsOf(logins []sandbox.Login) (accounts []*account) {
	for _, login := range logins {
		identity := map[string]string{}
		for name, variable := range clouds[login.Provider].fallbacks {
			written, _ := login.Settings[name].(string)
			identity[name] = strings.TrimSpace(cmp.Or(written, os.Getenv(variable)))
		}
		found := lists.First(accounts,
			func(a *account) bool { return a.Provider == login.Provider && a.joins(identity) })
		if found == nil {
			found = &account{Login: login, identity: identity}
			accounts = append(accounts, found)
		} else if identity[storageKeys[0]] != "" && found.identity[storageKeys[0]] == "" {
			found.Login, found.identity = login, identity
		}
		found.otherKeys = found.otherKeys || cmp.Or(identity[storageKeys[0]], found.identity[storageKeys[0]]) !=
			found.identity[storageKeys[0]]
		found.secrets = append(found.secrets, identity["token"], identity["password"], identity["s3_secret_key"])
		found.blocks = append(found.blocks, login.Block)
	}
	return accounts
}

// survey reads each project that the configuration works in, and returns the credentials that it met.
func (r *rehearsal) survey(ctx context.Context, state []byte) (projects []project, credentials []string, err error) {
	logins, err := sandbox.Logins(ctx, r.sandboxIn("logins"))
	if err != nil {
		return nil, nil, err
	}
	held, err := engine.ParseState(state)
	if err != nil {
		return nil, nil, err
	}
	accounts := accountsOf(logins)
	for _, a := range accounts {
		for _, credential := range a.secrets {
			if r.secrets.add(credential); len(credential) >= shortestSecret {
				credentials = append(credentials, credential)
			}
		}
	}
	for _, a := range accounts {
		provider, _ := providers.Named(a.Provider.Program())
		fetch, err := provider.Fetcher(tfkit.Environment{Version: r.Version, Getenv: os.Getenv}, a.Settings)
		hasOthers := slices.ContainsFunc(accounts,
			func(other *account) bool { return other != a && other.Provider == a.Provider })
		if err != nil && slices.Equal(a.blocks, []string{""}) && hasOthers {
			continue // Only its aliases have credentials, so only they can be in use.
		}
		name := cmp.Or(a.Block, a.Provider.Type)
		if err != nil {
			return nil, nil, fmt.Errorf(
				"the provider %s cannot log in: %w.\nWith no account, use --base or --from", name, err)
		}
		r.Progress("Reading the project of " + name)
		knows := func(secret string) bool { return bytes.Contains(state, []byte(secret)) }
		source := twin.Source{Get: fetch, Knows: knows}
		holdsBuckets := a.identity[storageKeys[0]] != "" || !hasOthers
		for _, instance := range slices.Concat(held.Instances, held.Data) {
			if holdsBuckets && slices.Contains(a.Provider.Sources(false), instance.Source) {
				source.Hold(instance.Type, instance.Text)
			}
		}
		if a.otherKeys {
			r.notModelled = append(r.notModelled,
				"the provider "+name+" has several S3 keys, and the twin has only what the first can read")
		}
		capture, err := clouds[a.Provider].survey(ctx, source)
		if errors.Is(err, twin.ErrUnauthorized) {
			return nil, nil, fmt.Errorf(
				"the API refused the token of the provider %s: give a valid one. It need only be able to read", name)
		} else if err != nil {
			return nil, nil, fmt.Errorf("the provider %s: %w", name, err)
		}
		projects = append(projects, project{a.blocks, capture})
	}
	return projects, credentials, nil
}
