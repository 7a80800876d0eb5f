"""What the survey's labels cannot teach about English: spellings, degree words and manners."""

# Other ways to write a word or two of a label.
SPELLINGS = {
    "gray": "grey",
    "grayish": "greyish",
    "color": "colour",
    "fuschia": "fuchsia",
    "fuscia": "fuchsia",
    "fucsia": "fuchsia",
    "fuchia": "fuchsia",
    "fushia": "fuchsia",
    "fusia": "fuchsia",
    "fucshia": "fuchsia",
    "lavendar": "lavender",
    "turqoise": "turquoise",
    "turquise": "turquoise",
    "torquoise": "turquoise",
    "burgandy": "burgundy",
    "ocher": "ochre",
    "vermilion": "vermillion",
    "diarrhoea": "diarrhea",
    "blueish": "bluish",
    "redish": "reddish",
    "orangeish": "orangish",
    "purpleish": "purplish",
    "orangy": "orangey",
    "purply": "purpley",
    "fluoro": "fluro",
    "florescent": "fluorescent",
    "robin egg": "robins egg",
    "sea foam": "seafoam",
    "terra cotta": "terracotta",
    "bubble gum": "bubblegum",
    "egg shell": "eggshell",
    "aqua marine": "aquamarine",
    "golden rod": "goldenrod",
}

# Modifiers that the labels may show only once, or that are also labels themselves.
MODIFIERS = frozenset(
    {
        "pale",
        "drab",
        "dirty",
        "muddy",
        "murky",
        "stormy",
        "pure",
        "metallic",
        "fluorescent",
        "sickly",
        "royal",
    }
)

# Modifiers that no label has, and the nearest that some do.
MODIFIER_SYNONYMS = {
    "paler": "pale",
    "palish": "pale",
    "brighter": "bright",
    "brightish": "bright",
    "deeper": "deep",
    "duller": "dull",
    "dullish": "dull",
    "dim": "dull",
    "faint": "pale",
    "washed out": "faded",
    "desaturated": "muted",
    "subdued": "muted",
    "smoky": "dusky",
    "saturated": "vivid",
    "intense": "vivid",
    "brilliant": "bright",
}

# How far a degree word repeats the modifier after it, in units of what "very" does.
DEGREES = {
    "very": 1.0,
    "really": 1.0,
    "super": 1.0,
    "extremely": 1.3,
    "slightly": -0.6,
    "somewhat": -0.4,
}

# Labels that judge a colour, or are no colour by themselves. Nothing is composed from them.
NOT_COLORS = frozenset(
    {"ugly", "gross", "yuck", "horrible", "weird", "pretty", "spam", "hiccup", "pale", "royal"}
)

_CRUDE = {"shit", "poop", "piss", "puke", "vomit", "barf", "snot", "booger", "diarrhea", "bile"}
_RUDE = {"ugly", "gross", "yuck", "icky", "horrible", "weird", "sick", "sickly"}
_SKIN = {"skin", "flesh", "nude", "caucasian", "indian"}
_NOISE = {"pretty", "spam", "hiccup", "muave", "biege", "kahki", "magneta", "flourescent"}

# A label with one of these words is understood, but said only on request.
UNSAID = frozenset(_CRUDE | _RUDE | _SKIN | _NOISE)

# Berlin and Kay's (1969) eleven.
BASIC_COLORS = (
    "white", "black", "red", "green", "yellow", "blue", "brown", "purple", "pink", "orange", "grey",
)  # fmt: skip
