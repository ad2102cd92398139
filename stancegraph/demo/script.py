"""What people say in the demo: the fictional town of Exampleton argues over closing its old town to cars."""

SIDES = ("for", "against")
SEEDS = {"for": ["carfreeexampleton", "streetsforpeople"], "against": ["keepexampletonmoving", "nocarban"]}

# Each list has one entry for each side, then one for people on neither.
CLAIMS = (
    [
        "Children could finally walk to school in safety",
        "Clean air matters more than a quick drive",
        "The trial weekend filled every cafe terrace",
        "Streets belong to people, not parked metal",
        "I can hear birds on the square again",
        "Protected bike lanes would get my whole family cycling",
        "Asthma clinics are full and the fumes are why",
        "Give us trees and benches instead of queues",
        "Shops gain when people linger on foot",
        "Frequent trams beat endless traffic jams",
        "Another near miss at the crossing this morning",
        "Quiet evenings are worth a short walk",
    ],
    [
        "Traders will lose half their customers",
        "My mother cannot carry her shopping a mile",
        "The ban just pushes traffic into our estates",
        "Nobody asked the tradespeople who need their vans",
        "Another tax on working drivers",
        "Villages with two buses a day are being ignored",
        "The consultation was a stitch-up from the start",
        "Deliveries took three hours during the trial",
        "Parking charges already emptied the high street",
        "Ambulances will be stuck behind the bollards",
        "Freedom to drive is not a crime",
        "Fix the potholes before wasting money on planters",
    ],
    [
        "The council votes on the plan this spring",
        "Does anyone have a map of the zone",
        "The public meeting starts at seven",
        "Long queue at the town hall today",
        "Everyone is talking about the old town plan",
        "The mayor takes questions on the radio tonight",
        "New survey figures are out this week",
        "Rain again, so the market may close early",
    ],
)
OPENERS = ["", "", "", "Honestly. ", "Said it before: ", "Morning all. ", "Look. ", "Just saying. ", "Reminder: "]
CLOSERS = ["", "", "", " Thoughts?", " Please share.", " Come to the meeting.", " Tell your councillor.", " 👀"]
HASHTAGS = (
    ["CleanAirNow", "WalkToSchool", "BikeExampleton", "SafeStreets", "MoreTrams"],
    ["SaveOurShops", "DriversUnite", "ScrapThePlan", "WarOnCars", "NoBollards"],
    ["Exampleton", "OldTownPlan", "CouncilVote", "TownHall", "LocalNews"],
)
WEBSITES = (
    ["pedal-post.example", "clean-air.example"],
    ["motorist-voice.example", "high-street.example"],
    ["exampleton-gazette.example", "council.example"],
)
BIOS = (
    ["Cyclist and parent.", "Walks everywhere.", "Tram enthusiast."],
    ["Small business owner.", "Van driver, proud of it.", "Commuter from the villages."],
    ["Exampleton born and bred.", "Tea first.", "Views my own.", "Dog person.", "Mostly here for the football."],
)

ADJECTIVES = ["amber", "brisk", "cosy", "dapper", "eager", "fuzzy", "gentle", "hasty", "jolly", "mellow", "plucky"]
ANIMALS = ["otter", "heron", "badger", "newt", "puffin", "vole", "lynx", "moth", "stoat", "wren", "hare", "toad"]
SYLLABLES = [
    *("ash", "bram", "cor", "dun", "el", "fen", "gar", "hol", "ing", "kel"),
    *("lor", "mar", "nor", "ock", "pen", "ros", "sel", "tor", "ul", "wick"),
]
STREETS = ["Street", "Lane", "Road", "Bridge", "Square"]
