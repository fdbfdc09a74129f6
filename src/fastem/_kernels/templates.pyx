"""Feature templates. `trigger.stem+path.labels` joins two atoms, each an attribute of a place."""

from fastem._kernels.hashing import hash_text


cdef class Templates:
    """Groups of templates, compiled against a kernel's places and the attributes of each."""

    def __init__(self, groups, dict places):
        cdef Template template
        cdef Atom atom
        cdef int i
        known = {
            f"{place}.{attribute}": (p, a)
            for p, (place, attributes) in enumerate(places.items())
            for a, attribute in enumerate(attributes)
        }
        used = {}
        for group in groups:
            for text in group:
                names = text.split("+")
                if len(names) > MAX_ARITY:
                    raise ValueError(f"the template {text!r} joins more than {MAX_ARITY} atoms")
                for name in names:
                    if name not in known:
                        raise ValueError(f"the template {text!r} names an unknown atom, {name!r}")
                    if name not in used:
                        used[name] = len(used)
                        atom.place, atom.attribute = known[name]
                        self.atoms.push_back(atom)
                if len(used) > MAX_ATOMS or self.templates.size() == MAX_TEMPLATES:
                    raise ValueError(f"a model has at most {MAX_TEMPLATES} templates and {MAX_ATOMS} atoms")
                template.seed, template.arity = hash_text(text), len(names)
                for i in range(MAX_ARITY):
                    template.atoms[i] = used[names[i if i < template.arity else 0]]
                self.templates.push_back(template)
            self.group_ends.push_back(<int32_t>self.templates.size())
