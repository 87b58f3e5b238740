"""Prints, as JSON, the flags and the client's names in the Rollwright that runs it."""

import inspect
import json
from importlib.metadata import entry_points

import click

import rollwright


def flags():
    (script,) = entry_points(group="console_scripts", name="rollwright")
    main = script.load()
    context = click.Context(main)
    found = {}
    for name in main.list_commands(context):
        parameters = main.get_command(context, name).params
        arguments = [p for p in parameters if isinstance(p, click.Argument)]
        for parameter in parameters:
            spellings = parameter.opts + parameter.secondary_opts
            if parameter in arguments:
                spellings = [f"argument {arguments.index(parameter) + 1}"]
            found |= {f"{name} {spelling}": parameter.to_info_dict() for spelling in spellings}
    return found


def signatures():
    return {
        f"{client.__name__}.{name}": [
            {"name": p.name, "positional": p.kind < p.KEYWORD_ONLY, "needed": p.default is p.empty}
            for p in inspect.signature(method).parameters.values()
        ]
        for client in (rollwright.Client, rollwright.AsyncClient)
        for name, method in inspect.getmembers(client, inspect.isfunction)
        if name == "__init__" or not name.startswith("_")
    }


if __name__ == "__main__":
    names = {"flags": flags(), "signatures": signatures(), "exports": rollwright.__all__}
    print(json.dumps(names, default=lambda _: "computed"))
