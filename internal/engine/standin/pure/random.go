package pure

import (
	"cmp"
	"context"
	cryptorand "crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/crypto/bcrypt"

	"github.com/settle/settle/internal/engine/standin/plugin"
)

// longestRandom bounds a length, so that a slip cannot use up the memory.
const longestRandom = 1 << 20

func randomProvider() plugin.Provider {
	kept := attributes{"id": text, "keepers": optional(textMap)}
	characters := kept.with(attributes{
		"length": required(cty.Number), "override_special": optionalText,
		"lower": byDefault(true), "upper": byDefault(true), "special": byDefault(true),
		"numeric": result(cty.Bool).settable(), "number": result(cty.Bool).settable(),
		"min_lower": byDefault(0), "min_upper": byDefault(0), "min_numeric": byDefault(0), "min_special": byDefault(0),
	})
	password := computation{
		version:    3,
		compute:    randomPassword,
		attributes: characters.with(attributes{"result": secret, "bcrypt_hash": secret}),
	}
	bytes := computation{compute: randomBytes, attributes: attributes{
		"keepers": optional(textMap), "length": required(cty.Number), "base64": secret, "hex": secret,
	}}
	unique := func(generate func() (uuid.UUID, error)) plugin.Resource {
		return computation{
			attributes: kept.with(attributes{"result": text}),
			compute: func(context.Context, object) (results, error) {
				id, err := generate()
				return results{"id": id.String(), "result": id.String()}, err
			},
		}.resource()
	}
	return plugin.Provider{
		Resources: map[string]plugin.Resource{
			"random_bytes":    bytes.resource(),
			"random_password": password.resource(),
			"random_uuid":     unique(uuid.NewRandom),
			"random_uuid4":    unique(uuid.NewRandom),
			"random_uuid7":    unique(uuid.NewV7),
			"random_string": computation{
				version: 2, compute: randomString, attributes: characters.with(attributes{"result": text}),
			}.resource(),
			"random_id": computation{compute: randomID, attributes: kept.with(attributes{
				"byte_length": required(cty.Number), "prefix": optionalText,
				"b64_std": text, "b64_url": text, "dec": text, "hex": text,
			})}.resource(),
			"random_integer": computation{compute: randomInteger, attributes: kept.with(attributes{
				"min": required(cty.Number), "max": required(cty.Number), "seed": optionalText, "result": number,
			})}.resource(),
			"random_pet": computation{compute: randomPet, attributes: kept.with(attributes{
				"length": byDefault(2), "prefix": optionalText, "separator": byDefault("-"),
			})}.resource(),
			"random_shuffle": computation{compute: randomShuffle, attributes: kept.with(attributes{
				"input": required(
					texts),
				"result_count": optional(cty.Number),
				"seed":         optionalText,
				"result":       result(texts),
			})}.resource(),
		},
		Ephemerals: map[string]plugin.Source{
			"random_bytes": bytes.source("keepers"), "random_password": password.source("id", "keepers", "number"),
		},
	}
}

func length(o object, name string) (int, error) {
	if n := o.number(name); n >= 1 && n <= longestRandom {
		return n, nil
	}
	return 0, fmt.Errorf("%s must be a whole number from 1 to %d", name, longestRandom)
}

func draw(o object, lengthName string) ([]byte, error) {
	n, err := length(o, lengthName)
	drawn := make([]byte, n)
	_, _ = cryptorand.Read(drawn) // It never fails.
	return drawn, err
}

// generator repeats itself for the same seed argument, though not with the official provider's numbers.
func generator(o object) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256([]byte(cmp.Or(o.text("seed"), cryptorand.Text())))))
}

func randomBytes(_ context.Context, o object) (results, error) {
	drawn, err := draw(o, "length")
	return results{"base64": base64.StdEncoding.EncodeToString(drawn), "hex": hex.EncodeToString(drawn)}, err
}

func randomID(_ context.Context, o object) (results, error) {
	drawn, err := draw(o, "byte_length")
	id, prefix := base64.RawURLEncoding.EncodeToString(drawn), o.text("prefix")
	return results{
		"id": id, "b64_url": prefix + id, "b64_std": prefix + base64.StdEncoding.EncodeToString(drawn),
		"hex": prefix + hex.EncodeToString(drawn), "dec": prefix + new(big.Int).SetBytes(drawn).String(),
	}, err
}

func randomInteger(_ context.Context, o object) (results, error) {
	least, most := o.number("min"), o.number("max")
	if most-least+1 <= 0 {
		return nil, errors.New("min must not be more than max")
	}
	picked := least + generator(o).IntN(most-least+1)
	return results{"id": fmt.Sprint(picked), "result": picked}, nil
}

func randomShuffle(_ context.Context, o object) (results, error) {
	input, shuffled, random := o.texts("input"), []string{}, generator(o)
	wanted := len(input)
	if o.has("result_count") {
		wanted = min(o.number("result_count"), longestRandom)
	}
	for len(input) > 0 && len(shuffled) < wanted {
		random.Shuffle(len(input), func(i, j int) { input[i], input[j] = input[j], input[i] })
		shuffled = append(shuffled, input[:min(len(input), wanted-len(shuffled))]...)
	}
	return results{"id": "-", "result": shuffled}, nil
}

// randomPet builds its words from syllables, of which there are enough to keep names apart.
func randomPet(_ context.Context, o object) (results, error) {
	n, err := length(o, "length")
	words := slices.DeleteFunc([]string{o.text("prefix")}, func(word string) bool { return word == "" })
	for range n {
		var word []rune
		for range 3 {
			word = append(word, pickFrom("bdfgklmnprstvz", 1)[0], pickFrom("aeiou", 1)[0])
		}
		words = append(words, string(word))
	}
	return results{"id": strings.Join(words, o.text("separator"))}, err
}

func pickFrom(alphabet string, n int) (picked []rune) {
	for choices := []rune(alphabet); len(picked) < min(n, longestRandom); {
		picked = append(picked, choices[rand.IntN(len(choices))])
	}
	return picked
}

func randomString(_ context.Context, o object) (results, error) {
	n, err := length(o, "length")
	if err != nil {
		return nil, err
	}
	// "number" is the older name of "numeric".
	numeric := (!o.has("numeric") || o.flag("numeric")) && (!o.has("number") || o.flag("number"))
	var allowed string
	var picked []rune
	for class, alphabet := range map[string]string{
		"lower": "abcdefghijklmnopqrstuvwxyz", "upper": "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "numeric": "0123456789",
		"special": cmp.Or(o.text("override_special"), "!@#$%&*()-_=+[]{}<>:?"),
	} {
		if picked = append(
			picked,
			pickFrom(alphabet, o.number("min_"+class))...); o.flag(class) ||
			class == "numeric" && numeric {
			allowed += alphabet
		}
	}
	if len(picked) > n || allowed == "" {
		return nil, errors.New("length must cover the min_ arguments, and one sort of characters must be allowed")
	}
	picked = append(picked, pickFrom(allowed, n-len(picked))...)
	rand.Shuffle(n, func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return results{"id": string(picked), "result": string(picked), "numeric": numeric, "number": numeric}, nil
}

func randomPassword(ctx context.Context, o object) (results, error) {
	const hashedBytes = 72 // All that bcrypt reads.
	computed, err := randomString(ctx, o)
	if err != nil {
		return nil, err
	}
	password := fmt.Append(nil, computed["result"])
	hash, err := bcrypt.GenerateFromPassword(password[:min(len(password), hashedBytes)], bcrypt.DefaultCost)
	computed["id"], computed["bcrypt_hash"] = "none", string(hash)
	return computed, err
}
