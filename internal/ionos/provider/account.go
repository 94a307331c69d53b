package provider

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/ionos/cloud"
	"github.com/settle/settle/internal/tfkit"
)

// Account is one contract, with a client for each of its endpoints.
type Account struct {
	// clients are keyed by location; "" is the global endpoint.
	clients map[string]*cloud.Client
}

// in returns the client for a location's endpoint, or else the global one.
func (a *Account) in(location string) (*cloud.Client, error) {
	if c := cmp.Or(a.clients[strings.ToLower(location)], a.clients[""]); c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("the IONOS config file has no endpoint for the location %q and no global one: add either, or set the resource's location", location)
}

// of returns the client for a resource or data source.
func (a *Account) of(o object) (*cloud.Client, error) {
	location, _ := o["location"].(string)
	return a.in(location)
}

func configure(environment tfkit.Environment, config object, report tfkit.Report) (*Account, error) {
	settings := cloud.Settings{
		Token:          environment.Setting(config, "token", "IONOS_TOKEN"),
		Username:       environment.Setting(config, "username", "IONOS_USERNAME"),
		Password:       cmp.Or(config.String("password"), strings.TrimRight(environment.Getenv("IONOS_PASSWORD"), "\r\n")),
		ContractNumber: environment.Setting(config, "contract_number", "IONOS_CONTRACT_NUMBER"),
		Version:        environment.Version,
	}
	endpoints := []endpoint{{Name: environment.Setting(config, "endpoint", "IONOS_API_URL")}}
	hasCredentials := func() bool { return settings.Token != "" || settings.Username != "" && settings.Password != "" }
	if !hasCredentials() || endpoints[0].Name == "" {
		profile, err := readProfile(environment.Getenv)
		if err != nil {
			return nil, err
		}
		if !hasCredentials() {
			settings.Token, settings.Username, settings.Password = tfkit.Clean(profile.Credentials.Token), profile.Credentials.Username, profile.Credentials.Password
		}
		if endpoints[0].Name == "" && len(profile.endpoints) > 0 {
			endpoints = profile.endpoints
		}
	}
	if !hasCredentials() {
		return nil, errors.New("no credentials: set the provider's token or IONOS_TOKEN, a username with its password, or a profile in ~/.ionos/config. " +
			"To try a configuration with no account, use settle check")
	}
	if strings.ContainsAny(settings.Token+settings.ContractNumber, " \r\n\t") {
		return nil, errors.New("the token or the contract number has white space in it: check that it was copied whole, on one line")
	}
	insecure, _ := strconv.ParseBool(tfkit.Clean(environment.Getenv("IONOS_ALLOW_INSECURE"))) // Anything unclear keeps the check on.
	if !config.Null("insecure") {
		insecure = config.Bool("insecure")
	}
	account := &Account{clients: map[string]*cloud.Client{}}
	for _, e := range endpoints {
		settings.Name, settings.Endpoint = strings.ToLower(tfkit.Clean(e.Location)), tfkit.Clean(e.Name)
		if account.clients[settings.Name] != nil {
			report.Warn("", "An endpoint of the IONOS config file is not used", "Settle does not fail over between endpoints. It retries the first, and not %s.", e.Name)
			continue
		}
		e.SkipTLSVerify = e.SkipTLSVerify || insecure
		var err error
		if settings.Transport, err = transport(environment, e); err != nil {
			return nil, err
		}
		if account.clients[settings.Name], err = cloud.New(settings); err != nil {
			return nil, err
		}
	}
	return account, nil
}
