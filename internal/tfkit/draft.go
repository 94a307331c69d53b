package tfkit

// Draft is a live object on its way into an exported configuration. It starts as the state that an import gives,
// and [Resource.Export] amends it. What is then empty or a default is not written.
type Draft struct {
	Object
	// Name is what the resource's address is made from. It starts as the name attribute.
	Name string
	// LeftOut, if set, says why the object is not written. It completes "3 hcloud_volume: ...".
	LeftOut string
	// Repeated drops an object that is written in another form, and so needs no mention.
	Repeated bool
	// Preferred writes the object as this type, and not as its [Resource.Twin].
	Preferred bool
	// After are objects that have to be created first, though no argument refers to them.
	After []Named
	// Controls are objects that this one makes and deletes by itself.
	Controls []Named
	// Unimportable are resource types with no import, which it would take to describe the object fully.
	Unimportable []string
	// Ignored are the paths that go into ignore_changes.
	Ignored []string

	schema Schema
	// amended holds what the configuration gets in place of the state's value.
	amended Object
}

// Named is an object by its id and the resource types that it may have.
type Named struct {
	ID    string
	Types []string
}

// Variable stands for a value that the user has to give.
type Variable struct {
	// Shared, if set, names one variable for all objects.
	Shared string
	// Required says that not even an import can do without it. The rest follows from the attribute.
	Required, Sensitive, WriteOnly bool
	Doc, Type                      string
}

// Write gives an argument another value than the state has, which may be a [Variable].
func (d *Draft) Write(name string, value any) {
	attr := d.schema.attr(name)
	if _, asked := value.(Variable); !asked {
		value = attr.coerce(value)
	}
	d.amended[name] = value
}

// Omit leaves arguments unset.
func (d *Draft) Omit(names ...string) {
	for _, name := range names {
		d.Write(name, nil)
	}
}

// Follow puts the object after another, if that is exported too.
func (d *Draft) Follow(id string, types ...string) { d.After = append(d.After, Named{id, types}) }

// Is reports whether an attribute means the same as a value.
func (d *Draft) Is(name string, value any) bool {
	attr := d.schema.attr(name)
	return attr.means(d.Get(name), attr.coerce(value))
}
