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
	clients     map[string]*cloud.Client
	environment tfkit.Environment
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
		Endpoint:       environment.Setting(config, "endpoint", "IONOS_API_URL"),
		Version:        environment.Version,
	}
	file, err := completeFromFile(environment.Getenv, &settings, report)
	if err != nil {
		return nil, err
	}
	if !hasLogin(settings) {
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
	for i := range file.endpoints {
		file.endpoints[i].SkipTLSVerify = file.endpoints[i].SkipTLSVerify || insecure
	}
	account := &Account{environment: environment, clients: map[string]*cloud.Client{}}
	return account, account.connect(settings, file, report)
}

func hasLogin(s cloud.Settings) bool { return s.Token != "" || s.Username != "" && s.Password != "" }

// completeFromFile fills in the credentials that the settings lack, and returns the endpoints to use.
func completeFromFile(getenv func(string) string, settings *cloud.Settings, report tfkit.Report) (profile, error) {
	var file profile
	var err error
	if !hasLogin(*settings) || settings.Endpoint == "" {
		file, err = readProfile(getenv)
	}
	switch {
	case hasLogin(*settings) && err != nil:
		report.Warn("", "The IONOS config file is stale", "The run goes on with the credentials that it was given: %s.", err)
	case err != nil:
		return file, err
	case !hasLogin(*settings):
		login := file.Credentials
		settings.Token, settings.Username, settings.Password = tfkit.Clean(login.Token), login.Username, login.Password
	}
	if settings.Endpoint != "" || len(file.endpoints) == 0 {
		return profile{endpoints: []endpoint{{Name: settings.Endpoint}}}, nil
	}
	return file, nil
}

// connect makes a client for each location. Its first endpoint is used until it fails over, if the file asks for that.
func (a *Account) connect(settings cloud.Settings, file profile, report tfkit.Report) error {
	failsOver, err := file.failover.enabled()
	if err != nil {
		return err
	}
	routes := map[string]*cloud.Failover{}
	for _, e := range file.endpoints {
		settings.Name, settings.Endpoint = strings.ToLower(tfkit.Clean(e.Location)), tfkit.Clean(e.Name)
		if routes[settings.Name] == nil {
			routes[settings.Name] = &cloud.Failover{Statuses: file.failover.Statuses}
			settings.Transport = routes[settings.Name]
			if a.clients[settings.Name], err = cloud.New(settings); err != nil {
				return err
			}
		} else if !failsOver {
			report.Warn("", "An endpoint of the IONOS config file is not used",
				"To fail over to %s, set the failover strategy to roundRobin.", e.Name)
			continue
		}
		network, err := transport(a.environment, e)
		if err == nil {
			err = routes[settings.Name].Add(settings.Endpoint, network)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
