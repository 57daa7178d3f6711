"""How much mail a player may choose to get."""

VOLUMES = {
    "turn": "a mail when you are asked something, or someone talks to you",
    "all": "a mail whenever anything happens",
    "digest": "one mail a day, and a turn mail only if its deadline can't wait for that",
    "off": "no mail but answers to your own",
}
