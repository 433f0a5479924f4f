package infer

import "strings"

// wholeFile names the node above a document's root.
const wholeFile = "#file"

// shapeBudget limits the memory of all shapes, in bytes. Only a document that uses data as member names comes near it.
const shapeBudget = 8 << 20

// shape summarizes the nodes at one path.
type shape struct {
	name                 string
	parent               *shape
	children             []*shape
	byName               map[string]*shape
	count                int
	lastParent           int // the parent's count when the last node was seen
	isRepeated, isNested bool
	hasText              bool
}

// cursor follows a walk through the shapes.
type cursor struct {
	at      *shape
	unknown int // how deep the walk is within a node that has no shape
}

// enter reports whether the node has a shape.
func (c *cursor) enter(name string) bool {
	if child := c.at.byName[name]; child != nil && c.unknown == 0 {
		c.at = child
		return true
	}
	c.unknown++
	return false
}

// leave returns the shape of the node that ends, or nil.
func (c *cursor) leave() *shape {
	if c.unknown > 0 {
		c.unknown--
		return nil
	}
	left := c.at
	c.at = left.parent
	return left
}

// shapeBuilder is the visitor that builds the shapes.
type shapeBuilder struct {
	cursor
	spent int
}

func (s *shapeBuilder) open(name string) {
	const shapeSize = 400
	if parent := s.at; s.unknown == 0 && parent.byName[name] == nil && s.spent+len(name) < shapeBudget {
		if parent.byName == nil {
			parent.byName = map[string]*shape{}
		}
		parent.byName[name] = &shape{name: name, parent: parent, lastParent: -1}
		parent.children = append(parent.children, parent.byName[name])
		s.spent += shapeSize + len(name)
	}
	if s.enter(name) {
		s.at.count++
		s.at.isRepeated = s.at.isRepeated || s.at.lastParent == s.at.parent.count
		s.at.lastParent = s.at.parent.count
	}
}

func (s *shapeBuilder) close(n node) {
	if left := s.leave(); left != nil {
		left.isRepeated, left.isNested = left.isRepeated || n.isListed, left.isNested || n.isNested
		left.hasText = left.hasText || !n.isNested && strings.TrimSpace(n.text) != ""
	}
}

// below lists the single values under s, and the lists at which that search stops.
func (s *shape) below() (values, lists []*shape) {
	if s.isNested && s.hasText {
		return []*shape{s}, nil
	}
	if !s.isNested && (s.hasText || len(s.children) == 0) {
		values = append(values, s)
	}
	for _, child := range s.children {
		if child.isRepeated {
			lists = append(lists, child)
			continue
		}
		v, l := child.below()
		values, lists = append(values, v...), append(lists, l...)
	}
	return values, lists
}

// spellings lists where a value can be. One that is an object at times, such as {"$numberLong": "5"}, is also at that object's
// only member. It is nil if that object has more.
func (s *shape) spellings() []*shape {
	switch {
	case !s.isNested:
		return []*shape{s}
	case len(s.children) != 1 || s.children[0].isRepeated:
		return nil
	}
	if inner := s.children[0].spellings(); inner != nil {
		return append(inner, s)
	}
	return nil
}

// steps lead from an ancestor down to s.
func (s *shape) steps(from *shape) []string {
	if s == from {
		return nil
	}
	return append(s.parent.steps(from), s.name)
}

// weight is the number of values in a list and the lists within it.
func (s *shape) weight() int {
	values, lists := s.below()
	weight := s.count * len(values)
	for _, list := range lists {
		weight += list.weight()
	}
	return weight
}
