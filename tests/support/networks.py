"""SBML-qual for tests."""

_QUAL = "http://www.sbml.org/sbml/level3/version1/qual/version1"


def apply(operator, *operands):
    return f"<apply><{operator}/>{''.join(operands)}</apply>"


def level(name, value=1, relation="eq"):
    other = f'<cn type="integer"> {value} </cn>' if isinstance(value, int) else f"<ci>{value}</ci>"
    return apply(relation, f"<ci> {name} </ci>", other)


def transition(target, *terms, default=0, inputs=""):
    """Each term is a level and its condition."""
    written = "".join(
        f'<qual:functionTerm qual:resultLevel="{result}">'
        f'<math xmlns="http://www.w3.org/1998/Math/MathML">{condition}</math></qual:functionTerm>\n'
        for result, condition in terms
    )
    return (
        f"<qual:transition><qual:listOfInputs>{inputs}</qual:listOfInputs>\n"
        f'<qual:listOfOutputs><qual:output qual:qualitativeSpecies="{target}"/></qual:listOfOutputs>\n'
        f'<qual:listOfFunctionTerms><qual:defaultTerm qual:resultLevel="{default}"/>\n'
        f"{written}</qual:listOfFunctionTerms></qual:transition>\n"
    )


def sbml(*transitions, species="abcd", attributes=None):
    """`attributes` replaces those of some species."""
    attributes = dict.fromkeys(species, 'qual:maxLevel="1"') | (attributes or {})
    listed = "".join(f'<qual:qualitativeSpecies qual:id="{id}" {more}/>\n' for id, more in attributes.items())
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<sbml xmlns="http://www.sbml.org/sbml/level3/version1/core" xmlns:qual="{_QUAL}"><model>\n'
        f"<qual:listOfQualitativeSpecies>{listed}</qual:listOfQualitativeSpecies>\n"
        f"<qual:listOfTransitions>{''.join(transitions)}</qual:listOfTransitions></model></sbml>\n"
    )
