// Added to each instrumented package, or with names of its own to a file. docs/reference/probes.md describes the switch and the log.
package hooks

import (
	agyErrors "errors"
	agyFmt "fmt"
	agyOS "os"
	agyPath "path"
	agyReflect "reflect"
	agyRuntime "runtime"
	agyStrconv "strconv"
	agyStrings "strings"
	agySync "sync"
	agyUnsafe "unsafe"
)

type agyTest struct {
	label        string
	seen         map[int]bool
	hits, leaves int
	changed      bool
}

type agySpot struct {
	active bool
	passes int
}

var agyState struct {
	agySync.Mutex
	log              *agyOS.File
	run, fuel, nudge int
	probing          bool
	passes           int
	spots            []agySpot
	byLabel          map[string]*agyTest
	byCaller         map[uintptr]*agyTest
}

// Read before any test can clear the environment.
var agySwitch = agyOS.Getenv("AGY_GATE_PROBE")

func agyStart() {
	s := &agyState
	s.byLabel, s.byCaller = map[string]*agyTest{}, map[uintptr]*agyTest{}
	s.log, _ = agyOS.OpenFile("LOG_FILE", agyOS.O_WRONLY|agyOS.O_APPEND|agyOS.O_CREATE, 0600)
	for at, field := range agyStrings.Fields(agySwitch) {
		number, _ := agyStrconv.Atoi(field)
		if at < 3 {
			*[]*int{&s.run, &s.fuel, &s.nudge}[at] = number
		} else {
			agySpotOf(number).active, s.probing = true, true
		}
	}
}

func agySpotOf(id int) *agySpot {
	for len(agyState.spots) <= id {
		agyState.spots = append(agyState.spots, agySpot{})
	}
	return &agyState.spots[id]
}

// The test is the function that the testing package called: the third from the bottom of the stack.
func agyCurrent() *agyTest {
	s := &agyState
	var stack [128]uintptr
	var caller uintptr
	if depth := agyRuntime.Callers(0, stack[:]); depth >= 3 && depth < 128 {
		caller = stack[depth-3]
	}
	if s.byCaller[caller] == nil {
		label := ""
		frames := agyRuntime.CallersFrames([]uintptr{caller, 0})
		for more := true; more; {
			var frame agyRuntime.Frame
			frame, more = frames.Next()
			words := agyStrings.Split(agyPath.Base(frame.Function), ".")
			if len(words) > 1 && agyStrings.HasPrefix(words[1], "Test") {
				label = agyPath.Dir(frame.File) + "\t" + words[1]
			}
		}
		if s.byLabel[label] == nil {
			s.byLabel[label] = &agyTest{label: label, seen: map[int]bool{}}
		}
		s.byCaller[caller] = s.byLabel[label]
	}
	return s.byCaller[caller]
}

func (t *agyTest) record(id int) {
	if !t.seen[id] {
		t.seen[id] = true
		agyFmt.Fprintf(agyState.log, "%d\t%d\t%s\n", agyState.run, id, t.label)
	}
}

// Gives the running test if this probe is on, and matters. To find the test is slow, so it is done for only one pass in
// many where it serves just to count steps. A spot in a hot loop is put down to every test, and is then such a pass.
func agyActive(id int, matters bool) *agyTest {
	const hot, sampled = 5000, 256
	s := &agyState
	if s.byLabel == nil {
		agyStart()
	}
	spot := agySpotOf(id)
	if matters {
		spot.passes++
	}
	isOn, isRecorded := matters && spot.active, matters && !s.probing && spot.passes <= hot
	if isRecorded && spot.passes == hot {
		agyFmt.Fprintf(s.log, "%d\t%d\t\n", s.run, id)
	}
	s.passes++
	isCounted := s.passes%sampled == 0
	if !isOn && !isRecorded && !isCounted {
		return nil
	}
	t := agyCurrent()
	if isRecorded {
		t.record(id)
	}
	if isCounted {
		t.hits += sampled
		if s.probing && t.hits > s.fuel {
			panic("agy-gate: this probe made an endless loop")
		}
		if !s.probing && t.hits%4096 == 0 {
			agyFmt.Fprintf(s.log, "%d\t*%d\t\n", s.run, t.hits)
		}
	}
	if !isOn {
		return nil
	}
	return t
}

// Whether to change this part of a value, and which way: every part, or under a nudge one part alone.
func (t *agyTest) step() int64 {
	t.leaves++
	switch agyState.nudge {
	case 0, t.leaves:
		t.changed = true
		return 1
	case -t.leaves:
		t.changed = true
		return -1
	}
	return 0
}

func (t *agyTest) spoil(v agyReflect.Value, depth int) {
	if depth > 4 || agyStrings.HasPrefix(v.Type().PkgPath(), "sync") {
		return
	}
	v = agyReflect.NewAt(v.Type(), agyUnsafe.Pointer(v.UnsafeAddr())).Elem()
	spoiled := func(part agyReflect.Value) agyReflect.Value {
		duplicate := agyReflect.New(part.Type()).Elem()
		duplicate.Set(part)
		t.spoil(duplicate, depth+1)
		return duplicate
	}
	switch kind := v.Kind(); {
	case kind == agyReflect.Bool:
		v.SetBool(v.Bool() != (t.step() != 0))
	case kind >= agyReflect.Int && kind <= agyReflect.Int64:
		v.SetInt(v.Int() + t.step())
	case kind >= agyReflect.Uint && kind <= agyReflect.Uint64:
		v.SetUint(v.Uint() + uint64(t.step()))
	case kind == agyReflect.Float32 || kind == agyReflect.Float64:
		if step := float64(t.step()); agyState.nudge == 0 || v.Float() == 0 {
			v.SetFloat(v.Float() + step)
		} else {
			v.SetFloat(v.Float() * (1 + step/1e6))
		}
	case kind == agyReflect.String:
		if step := t.step(); agyState.nudge == 0 && v.String() != "wrong" {
			v.SetString("wrong")
		} else {
			v.SetString([]string{"~" + v.String(), v.String(), v.String() + "~"}[step+1])
		}
	case kind == agyReflect.Struct:
		for at := 0; at < v.NumField(); at++ {
			t.spoil(v.Field(at), depth+1)
		}
	case kind == agyReflect.Array:
		for at := 0; at < v.Len(); at++ {
			t.spoil(v.Index(at), depth+1)
		}
	case kind == agyReflect.Slice:
		items := agyReflect.MakeSlice(v.Type(), 0, v.Len()+1)
		last := agyReflect.Zero(v.Type().Elem())
		for at := 0; at < v.Len(); at++ {
			last = spoiled(v.Index(at))
			items = agyReflect.Append(items, last)
		}
		if t.step() != 0 {
			items = agyReflect.Append(items, last)
		}
		if t.changed {
			v.Set(items)
		}
	case kind == agyReflect.Map && !v.IsNil():
		entries := agyReflect.MakeMap(v.Type())
		for _, key := range v.MapKeys() {
			entries.SetMapIndex(key, spoiled(v.MapIndex(key)))
		}
		v.Set(entries)
	case kind == agyReflect.Interface && !v.IsNil():
		v.Set(spoiled(v.Elem()))
	case kind == agyReflect.Ptr && !v.IsNil() && depth < 2:
		t.spoil(v.Elem(), depth+1)
	}
}

func agyOn(id int) bool {
	return agyWhen(id, true)
}

func agyForce(id int, wanted, actual bool) bool {
	return agyWhen(id, actual != wanted) != actual
}

func agyWhen(id int, matters bool) bool {
	agyState.Lock()
	defer agyState.Unlock()
	t := agyActive(id, matters)
	if t == nil {
		return false
	}
	t.record(id)
	return true
}

// The literal may be a map whose key is a constant, which has no such field.
func agyField(id int, name string, literal interface{}) interface{} {
	if whole := agyReflect.ValueOf(literal).Elem(); whole.Kind() == agyReflect.Struct {
		field := whole.FieldByName(name)
		agyValue(id, agyReflect.NewAt(field.Type(), agyUnsafe.Pointer(field.UnsafeAddr())).Interface())
	}
	return literal
}

// An error is dropped. Without one the other values are spoiled, and failing that an error is made up.
func agyValue(id int, addresses ...interface{}) {
	agyState.Lock()
	defer agyState.Unlock()
	t := agyActive(id, true)
	if t == nil {
		return
	}
	t.changed = false
	before := t.leaves
	failure, canFail := addresses[len(addresses)-1].(*error)
	if canFail && *failure != nil {
		*failure = []error{agyErrors.New("wrong"), *failure, nil}[t.step()+1]
	} else {
		for _, address := range addresses {
			t.spoil(agyReflect.ValueOf(address).Elem(), 0)
		}
		if canFail && !t.changed && t.step() != 0 {
			*failure = agyErrors.New("wrong")
		}
	}
	if t.changed {
		t.record(id)
	}
	if agyState.nudge >= 1e9 && before < 1000 {
		agyFmt.Fprintf(agyState.log, "%d\t*%d\t\n", agyState.run, t.leaves)
	}
}
