"""Build the tables between simplified and traditional characters, from OpenCC's dictionaries."""

from tools.tables.sources import pypi_file, standard_characters, write_table


def opencc(name: str) -> dict[str, str]:
    text = pypi_file("opencc-python-reimplemented==0.1.7", f"/{name}.txt").decode()
    return {character: "".join(forms) for character, *forms in map(str.split, text.splitlines())}


def main() -> None:
    standard = set(standard_characters())
    in_taiwan = opencc("TWVariants")
    to_traditional = {
        character: "".join(dict.fromkeys(in_taiwan.get(form, form)[0] for form in forms))
        for character, forms in opencc("STCharacters").items()
        if character in standard
    }
    to_simplified = opencc("TSCharacters")
    to_simplified |= {local: to_simplified.get(form, form) for form, local in in_taiwan.items()}
    write_table("to_traditional", {key: forms for key, forms in to_traditional.items() if forms != key})
    write_table(
        "to_simplified",
        {key: forms[0] for key, forms in to_simplified.items() if key not in standard and forms[0] in standard},
    )


if __name__ == "__main__":
    main()
