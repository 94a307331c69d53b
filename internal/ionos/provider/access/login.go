package access

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/settle/settle/internal/converge"
	"github.com/settle/settle/internal/ionos/api"
	"github.com/settle/settle/internal/tfkit"
)

// missing is the error of credentials that were not given.
type missing string

func (m missing) Error() string { return string(m) }

func (missing) Is(target error) bool {
	return target == converge.ErrNoAccess || target == tfkit.ErrNoCredentials
}

const (
	errNoLogin = missing("no credentials: set the provider's token or IONOS_TOKEN, a username with its password, " +
		"or a profile in ~/.ionos/config. To try a configuration with no account, use settle check")
	errNoKeys = missing("no credentials for object storage: set the provider's s3_access_key and s3_secret_key, " +
		"IONOS_S3_ACCESS_KEY and IONOS_S3_SECRET_KEY, or a profile in ~/.ionos/config")
)

// logIn returns the credentials, which every product shares, and the endpoints of the
// product so named in the config file.
func logIn(
	environment tfkit.Environment, config tfkit.Object, report tfkit.Report, product string,
) (api.Settings, profile, error) {
	settings := api.Settings{
		Token:    environment.Setting(config, "token", "IONOS_TOKEN"),
		Username: environment.Setting(config, "username", "IONOS_USERNAME"),
		Password: cmp.Or(config.String("password"),
			strings.TrimRight(environment.Getenv("IONOS_PASSWORD"), "\r\n")),
		ContractNumber: environment.Setting(config, "contract_number", "IONOS_CONTRACT_NUMBER"),
		Endpoint:       environment.Setting(config, "endpoint", "IONOS_API_URL"),
		Version:        environment.Version,
	}
	file, err := completeFromFile(environment.Getenv, &settings, report, product)
	if err != nil {
		return settings, file, err
	}
	if strings.ContainsAny(settings.Token+settings.ContractNumber, " \r\n\t") {
		return settings, file, errors.New("the token or the contract number has white space in it: " +
			"check that it was copied whole, on one line")
	}
	for i := range file.endpoints {
		file.endpoints[i].SkipTLSVerify = file.endpoints[i].SkipTLSVerify || skipsTLSCheck(environment, config)
	}
	return settings, file, nil
}

func skipsTLSCheck(environment tfkit.Environment, config tfkit.Object) bool {
	if !config.Null("insecure") {
		return config.Bool("insecure")
	}
	// Anything unclear keeps the check on.
	insecure, _ := strconv.ParseBool(tfkit.Clean(environment.Getenv("IONOS_ALLOW_INSECURE")))
	return insecure
}

func hasLogin(s api.Settings) bool { return s.Token != "" || s.Username != "" && s.Password != "" }

// completeFromFile fills in the credentials that the settings lack, and returns the endpoints to use.
func completeFromFile(
	getenv func(string) string, settings *api.Settings, report tfkit.Report, product string,
) (profile, error) {
	var file profile
	var err error
	if !hasLogin(*settings) || settings.Endpoint == "" {
		file, err = readProfile(getenv, product)
	}
	switch {
	case hasLogin(*settings) && err != nil:
		report.Warn("", "The IONOS config file is stale",
			"The run goes on with the credentials that it was given: %s.", err)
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
