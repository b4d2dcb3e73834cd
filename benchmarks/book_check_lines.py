"""Lines for the benchmark of Check. A model wrote them, in the manner of a novel."""

# The comparison's limits were chosen on these.
TUNING = """
The ferry was late again, and nobody on the quay seemed to mind.
She folded the letter twice and put it in the pocket of her coat.
I would not go down there after dark if I were you.
By 1912 the mill had closed, and most of the families had moved to the coast.
Dr. Hale looked at the boy for a long time before he answered.
It cost $49.95, which was more than he had earned all week.
There was a grey horse in the lane, with no saddle and no rider.
Have you any idea what time it is?
They ate in silence while the rain ran down the kitchen window.
Margaret had never seen so many books in one small room.
He said that the road was clear, but he had not been on it since the spring.
The train leaves at 7:45, so we had better be up by six.
A thin line of smoke rose from the chimney of the last cottage.
Nobody told me that you were coming.
When the bell rang, the children ran out into the yard and scattered like sparrows.
Her neighbour kept bees, and left a jar of honey on the step every autumn.
We walked for three miles along the river without meeting a soul.
The captain shook his head and turned back to the chart.
It is not the money that worries me, it is the waiting.
Somewhere below them a door opened, and a woman began to sing.
Tom pulled the blanket over his knees and pretended to be asleep.
On the 3rd of March the ice broke, and the first boat came through.
You can leave the lantern with me, she said at last.
All that remained of the orchard was a wall and two crooked pear trees.
The shop had been shut for a month, but the sign still swung over the door.
He counted the coins again and found that one was missing.
Why did you not write to us sooner?
Mrs. Porter carried the tray upstairs and knocked with her foot.
In 1874 a storm took the roof off the chapel and dropped it in a field.
The dog lifted its head, listened for a moment, and went back to sleep.
I have lived in this valley all my life, and I have never seen the water so high.
She bought a loaf, a dozen eggs and a newspaper that she did not read.
The ticket was $12.50, and the driver had no change.
At the top of the hill they stopped to look back at the town.
Nothing in the house had been moved since the day of the funeral.
Put that down before you break it.
The theatre was half empty, and the actors knew it.
Daniel waited by the gate until the lights went out one by one.
It was nearly 10:30 when the telephone rang in the hall.
A cold wind came in from the sea and rattled the shutters.
They had promised to meet at the bridge, whatever the weather might do.
His mother would have known what to say.
The map showed a village where there was now only heather and stone.
We shall need more rope, and somebody who is not afraid of heights.
She could hear them arguing in the next room, though not what it was about.
The clerk wrote the number 26 on a card and pushed it across the desk.
For a while the only sound was the ticking of the stove.
Is there another way out of the garden?
Old Mr. Finch had sold his boat, but he still came down to the harbour every morning.
The soup was too hot to eat and too good to leave.
By the end of the summer the path had vanished under the brambles.
He took off his glasses and rubbed them slowly on his sleeve.
I thought you might like to see it before the others arrive.
Alice found the key on the 2nd shelf, behind a tin of buttons.
The soldiers marched through at dawn and did not stop for water.
There are some things that a person cannot be taught.
Snow had fallen in the night, and the whole street looked newly made.
She laughed so hard that she had to sit down on the stairs.
The judge asked him to repeat his name for the record.
If the tide turns before we reach the rocks, we must go back.
A single candle burned in the window of the farm across the lake.
He was 42 years old and had never been on an aeroplane.
Their footsteps echoed along the corridor and died away.
Tell your brother that I have not forgotten what he owes me.
""".strip().splitlines()

# Nothing was chosen on these.
UNSEEN = """
The baker lit his ovens at four, long before the first bus came through.
She had left her gloves on the bench outside the library.
How long do you suppose they will keep us waiting?
Mr. Lawson locked the office and walked home by the canal.
In 1936 the school had only nine pupils and a single teacher.
The cat watched from the wall while they loaded the furniture into the van.
I never meant to stay so long, but one year followed another.
He poured the tea, cut the cake and asked about her journey.
The room was $35 a night, and breakfast was not included.
Beyond the last fence the ground fell steeply towards the river.
No one could remember who had planted the great oak.
Come inside and shut the door behind you.
The colour had faded from the curtains long ago.
Helen read the message again and then dropped it into the fire.
At 6:15 the porter came round with a jug of hot water.
A flock of geese passed over the marsh, flying low and fast.
They searched the barn from top to bottom and found nothing but straw.
Your father was a difficult man to please.
The engine coughed twice, shuddered, and finally came to life.
We ought to tell the police before somebody gets hurt.
She stood at the sink with her back to him and said nothing at all.
There were 14 steps down to the cellar, and the last one was loose.
All through the afternoon the clouds gathered over the mountains.
Did anyone see which way the stranger went?
Young Dr. Reed arrived on a bicycle, with his bag strapped to the handlebars.
The bread was stale, but they were too hungry to care.
After the wedding the guests walked down to the beach together.
He opened the drawer and took out a small wooden box.
I wish you had told me all this a week ago.
Peter was born on the 9th of June, in a house that has since been pulled down.
The lamps were being lit when she turned into her own street.
Some people are happiest when they have something to complain about.
Water dripped from the ceiling into a bucket beside the bed.
The old woman smiled and pressed a coin into his hand.
The lawyer cleared his throat and began to read the will.
Unless the fog lifts by noon, no ship will leave the port today.
A narrow staircase led up to a room full of clocks.
She had worked there for 25 years without missing a day.
His voice was so quiet that they had to lean forward to hear it.
Bring a warm coat, because the nights are bitter in the north.
""".strip().splitlines()
