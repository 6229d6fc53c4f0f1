BEGIN TRANSACTION;
CREATE TABLE abandoned (
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	games BIGINT NOT NULL, 
	CONSTRAINT pk_abandoned PRIMARY KEY (player_id, preset, no_guess, first_click), 
	CONSTRAINT fk_abandoned_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "abandoned" VALUES('aO70dJLjy8vigXTFK00cgQ','intermediate',1,'opening',1);
CREATE TABLE bests (
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	player_id TEXT NOT NULL, 
	ranked_ms BIGINT NOT NULL, 
	finished_at BIGINT NOT NULL, 
	result_key BIGINT NOT NULL, league SMALLINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_bests PRIMARY KEY (preset, no_guess, first_click, player_id), 
	CONSTRAINT fk_bests_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "bests" VALUES('beginner',1,'opening','aO70dJLjy8vigXTFK00cgQ',47,1798543489172,3,0);
INSERT INTO "bests" VALUES('beginner',1,'opening','jYi2PEK6sDL-AzYJEp7OwA',55,1798543489233,4,1);
INSERT INTO "bests" VALUES('beginner',1,'opening','325DzdgT6gwsXZYDB5wJRQ',49,1798543489288,5,2);
CREATE TABLE challenges (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	host_id TEXT, 
	date DATE, 
	height SMALLINT NOT NULL, 
	width SMALLINT NOT NULL, 
	mines SMALLINT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	difficulty TEXT, 
	start SMALLINT NOT NULL, 
	layout BLOB NOT NULL, 
	duration_ms BIGINT NOT NULL, 
	opens_at BIGINT, 
	closes_at BIGINT NOT NULL, 
	closed_early BOOLEAN NOT NULL, 
	revision BIGINT NOT NULL, 
	listed_to TEXT, entrant_count INTEGER DEFAULT '0' NOT NULL, 
	CONSTRAINT uq_challenges_id UNIQUE (id), 
	CONSTRAINT uq_challenges_date UNIQUE (date, mines), 
	CONSTRAINT fk_challenges_host_id FOREIGN KEY(host_id) REFERENCES players (id) ON DELETE SET NULL
);
INSERT INTO "challenges" VALUES(1,'ULIyAr3adikaXfajLWGjKQ','race','aO70dJLjy8vigXTFK00cgQ',NULL,9,9,10,1,NULL,44,X'030025000A01800040100004',600000,1798543489531,1798543489647,1,7,NULL,3);
CREATE TABLE entrants (
	challenge_key INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	game_id TEXT, 
	division SMALLINT NOT NULL, 
	time_ms BIGINT NOT NULL, 
	sequence BIGINT NOT NULL, 
	outcome TEXT, 
	safe_left SMALLINT, 
	CONSTRAINT pk_entrants PRIMARY KEY (challenge_key, player_id), 
	CONSTRAINT fk_entrants_challenge_key FOREIGN KEY(challenge_key) REFERENCES challenges ("key"), 
	CONSTRAINT fk_entrants_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "entrants" VALUES(1,'325DzdgT6gwsXZYDB5wJRQ','mnV8osuxu_jXWgFZFrvL3w',0,100000000000000000,1,'resigned',24);
INSERT INTO "entrants" VALUES(1,'aO70dJLjy8vigXTFK00cgQ','wv_1ilm3uAXBlfK_NC-1ag',0,96,4,'won',0);
INSERT INTO "entrants" VALUES(1,'jYi2PEK6sDL-AzYJEp7OwA',NULL,1,100000000000000000,2,'resigned',71);
CREATE TABLE games (
	"key" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	id TEXT NOT NULL, 
	player_id TEXT, 
	bot BOOLEAN NOT NULL, 
	height SMALLINT NOT NULL, 
	width SMALLINT NOT NULL, 
	mines SMALLINT NOT NULL, 
	first_click TEXT NOT NULL, 
	protect_flags BOOLEAN NOT NULL, 
	start SMALLINT, 
	seed BIGINT, 
	chosen_board BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, 
	layout BLOB NOT NULL, 
	unranked_reason TEXT, 
	updated_at BIGINT NOT NULL, 
	elapsed_ms BIGINT NOT NULL, 
	status TEXT NOT NULL, 
	version INTEGER NOT NULL, 
	opened BLOB NOT NULL, 
	flags BLOB NOT NULL, 
	questions BLOB NOT NULL, 
	clicks INTEGER NOT NULL, 
	hints INTEGER NOT NULL, 
	hinted_version INTEGER, 
	started_at BIGINT, 
	bbbv SMALLINT, 
	solved_bbbv SMALLINT, 
	openings SMALLINT, senders TEXT, idle_clicks BIGINT, listing TEXT, no_guess BOOLEAN DEFAULT 0 NOT NULL, replayed BOOLEAN DEFAULT 0 NOT NULL, disqualified BOOLEAN DEFAULT 0 NOT NULL, difficulty TEXT, challenge_id TEXT, 
	CONSTRAINT uq_games_id UNIQUE (id), 
	CONSTRAINT fk_games_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "games" VALUES(1,'R9XzdVuasQ56IVnqL5uxzA',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798543486929,X'02000108','anonymous',1798543486948,0,'ready',1,X'',X'020001',X'',1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(2,'qNmMrGQLsPKQXhWR6Ksz8Q','325DzdgT6gwsXZYDB5wJRQ',0,3,4,2,'unprotected',0,NULL,NULL,1,1798543486941,X'02000108','layout',1798543488996,2045,'paused',5,X'0000E31C',X'030001',X'0D0001',3,1,4,1798543486951,NULL,NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(3,'IH_imqfAD5Zt751arDTnGA',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798543486945,X'02000108','anonymous',1798543489000,2045,'lost',4,X'0000E71C',X'030001',X'0D0001',4,0,NULL,1798543486955,3,1,1,NULL,0,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(4,'USDnY4T-_-xLtC1DUtWQYA',NULL,0,16,30,99,'opening',1,NULL,9007199254740991,1,1798543489005,X'0500613208D001800450950210620600850100000280000C66018211A60A4410283004000D0802918469001205000020108000881503280210600540040A84','anonymous',1798543489008,0,'playing',1,X'AF0103000080010000C0',X'',X'',1,0,NULL,1798543489008,NULL,NULL,NULL,'kept:2',1,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(5,'5F-ZCR3sDlVEZjEmiOqPLw','aO70dJLjy8vigXTFK00cgQ',0,16,16,40,'safe',0,NULL,NULL,0,1798543489013,X'0C00010050380000148608009000000015050800200246000001000D0070008A022A02',NULL,1798543489022,7,'resigned',2,X'0000FF0FFE1F783CF038007000E000C001',X'',X'',1,0,NULL,1798543489015,52,1,6,NULL,1,'intermediate',0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(7,'_eX4yn6_r21_Ty4h39Vg8A','aO70dJLjy8vigXTFK00cgQ',0,9,9,10,'opening',0,44,NULL,0,1798543489040,X'01008110400080008008000019',NULL,1798543489172,47,'won',10,X'0000FDDC77DF7FFEFDE6DF7FCD01',X'',X'',10,0,NULL,1798543489125,10,10,2,NULL,3,'beginner',1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(8,'BVd_v1SvEKkGMpQ2Blcw9A','jYi2PEK6sDL-AzYJEp7OwA',1,9,9,10,'opening',0,44,NULL,0,1798543489046,X'0B0007900000000002000503',NULL,1798543489233,55,'won',16,X'0000FFC577DB7FFFFDE7DF57E701',X'',X'',16,0,NULL,1798543489178,15,15,2,NULL,2,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(9,'lmwybFGri1h4yon3gR9OAQ','325DzdgT6gwsXZYDB5wJRQ',0,9,9,10,'opening',0,44,NULL,0,1798543489053,X'17000920000084108A0002',NULL,1798543489288,49,'won',14,X'0000FFFD77DB6FFFFDB5D73AFF',X'',X'',14,0,NULL,1798543489239,10,10,2,NULL,0,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(11,'OI7JZ4BvaTSFCyDoe8bivw','aO70dJLjy8vigXTFK00cgQ',0,16,16,40,'opening',0,144,NULL,0,1798543489326,X'01000110800014004084010000180009000A03000C008000C1841018A42002011002C5',NULL,1798543489333,4,'resigned',2,X'6D0007000F003E007C00E0',X'',X'',1,0,NULL,1798543489329,63,1,8,NULL,0,'intermediate',1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(12,'EJH0AKWThcJAE2XNTqtkXw',NULL,0,9,9,10,'safe',0,NULL,7,1,1798543489338,X'','anonymous',1798543489338,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(13,'SnCLxgFSVx1-F5OZb1MkBw','jYi2PEK6sDL-AzYJEp7OwA',1,9,9,10,'opening',0,44,NULL,0,1798543489344,X'02003301200000400000040006',NULL,1798543489344,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(14,'wrxO5pLRXpFn3nms2we9-A',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798543489356,X'02000108','anonymous',1798543489366,10,'resigned',4,X'0000E31C',X'030001',X'0D0001',3,0,NULL,1798543489356,3,1,1,NULL,0,NULL,0,1,0,NULL,NULL);
INSERT INTO "games" VALUES(15,'wv_1ilm3uAXBlfK_NC-1ag','aO70dJLjy8vigXTFK00cgQ',0,9,9,10,'opening',0,44,NULL,1,1798543489505,X'030025000A01800040100004','challenge',1798543489627,89,'won',22,X'0000D7FCA7D77FFBFD75DF5FFF01',X'',X'',22,0,NULL,1798543489538,20,20,2,NULL,3,'beginner',1,0,0,NULL,'ULIyAr3adikaXfajLWGjKQ');
INSERT INTO "games" VALUES(16,'mnV8osuxu_jXWgFZFrvL3w','325DzdgT6gwsXZYDB5wJRQ',0,9,9,10,'opening',0,44,NULL,1,1798543489516,X'030025000A01800040100004','challenge',1798543489637,3,'resigned',2,X'0D000F3CF6D8E38F3BFEF803',X'',X'',1,0,NULL,1798543489634,20,1,2,NULL,0,NULL,1,0,1,NULL,'ULIyAr3adikaXfajLWGjKQ');
CREATE TABLE minesweeper_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT minesweeper_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "minesweeper_version" VALUES('0006');
CREATE TABLE moves (
	game_key INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	action TEXT NOT NULL, 
	cell SMALLINT, 
	elapsed_ms BIGINT NOT NULL, 
	opened BLOB NOT NULL, 
	CONSTRAINT pk_moves PRIMARY KEY (game_key, version), 
	CONSTRAINT fk_moves_game_key FOREIGN KEY(game_key) REFERENCES games ("key") ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "moves" VALUES(1,1,'flag',2,0,X'');
INSERT INTO "moves" VALUES(2,1,'reveal',10,0,X'0000E31C');
INSERT INTO "moves" VALUES(2,2,'flag',3,0,X'');
INSERT INTO "moves" VALUES(2,3,'question',13,0,X'');
INSERT INTO "moves" VALUES(2,4,'hint',NULL,2039,X'');
INSERT INTO "moves" VALUES(2,5,'pause',NULL,2045,X'');
INSERT INTO "moves" VALUES(3,1,'reveal',10,0,X'0000E31C');
INSERT INTO "moves" VALUES(3,2,'flag',3,0,X'');
INSERT INTO "moves" VALUES(3,3,'question',13,0,X'');
INSERT INTO "moves" VALUES(3,4,'reveal',2,2045,X'020001');
INSERT INTO "moves" VALUES(4,1,'reveal',494,0,X'AF0103000080010000C0');
INSERT INTO "moves" VALUES(5,1,'reveal',0,0,X'0000FF0FFE1F783CF038007000E000C001');
INSERT INTO "moves" VALUES(5,2,'resign',NULL,7,X'');
INSERT INTO "moves" VALUES(7,1,'reveal',44,0,X'04000F7CF0F9E79F6FFEF9071C');
INSERT INTO "moves" VALUES(7,2,'reveal',3,8,X'030001');
INSERT INTO "moves" VALUES(7,3,'reveal',20,11,X'0A00071C10');
INSERT INTO "moves" VALUES(7,4,'reveal',50,23,X'320001');
INSERT INTO "moves" VALUES(7,5,'reveal',70,26,X'460001');
INSERT INTO "moves" VALUES(7,6,'reveal',80,29,X'500001');
INSERT INTO "moves" VALUES(7,7,'reveal',82,32,X'520001');
INSERT INTO "moves" VALUES(7,8,'reveal',83,36,X'530001');
INSERT INTO "moves" VALUES(7,9,'reveal',0,43,X'000001');
INSERT INTO "moves" VALUES(7,10,'reveal',2,47,X'020001');
INSERT INTO "moves" VALUES(8,1,'reveal',44,0,X'04001F7C87FDF7DF7FFE79');
INSERT INTO "moves" VALUES(8,2,'reveal',0,7,X'000001');
INSERT INTO "moves" VALUES(8,3,'reveal',1,11,X'010001');
INSERT INTO "moves" VALUES(8,4,'reveal',2,15,X'020001');
INSERT INTO "moves" VALUES(8,5,'reveal',3,18,X'030001');
INSERT INTO "moves" VALUES(8,6,'reveal',10,21,X'0A0001');
INSERT INTO "moves" VALUES(8,7,'reveal',24,24,X'180001');
INSERT INTO "moves" VALUES(8,8,'reveal',25,27,X'190001');
INSERT INTO "moves" VALUES(8,9,'reveal',70,30,X'460001');
INSERT INTO "moves" VALUES(8,10,'reveal',76,33,X'4C0001');
INSERT INTO "moves" VALUES(8,11,'reveal',78,36,X'4E0001');
INSERT INTO "moves" VALUES(8,12,'reveal',80,38,X'500007');
INSERT INTO "moves" VALUES(8,13,'reveal',85,46,X'550001');
INSERT INTO "moves" VALUES(8,14,'reveal',86,49,X'560001');
INSERT INTO "moves" VALUES(8,15,'reveal',87,52,X'570001');
INSERT INTO "moves" VALUES(8,16,'reveal',88,55,X'580001');
INSERT INTO "moves" VALUES(9,1,'reveal',44,0,X'0000FFFD77D86FFFFDB1C70003');
INSERT INTO "moves" VALUES(9,2,'reveal',24,7,X'180001');
INSERT INTO "moves" VALUES(9,3,'reveal',25,11,X'190001');
INSERT INTO "moves" VALUES(9,4,'reveal',58,14,X'3A0001');
INSERT INTO "moves" VALUES(9,5,'reveal',73,17,X'490001');
INSERT INTO "moves" VALUES(9,6,'reveal',75,20,X'4B0001');
INSERT INTO "moves" VALUES(9,7,'reveal',76,23,X'4C0001');
INSERT INTO "moves" VALUES(9,8,'reveal',77,26,X'4D0001');
INSERT INTO "moves" VALUES(9,9,'reveal',82,29,X'520001');
INSERT INTO "moves" VALUES(9,10,'reveal',68,36,X'440001');
INSERT INTO "moves" VALUES(9,11,'reveal',83,40,X'530001');
INSERT INTO "moves" VALUES(9,12,'reveal',84,42,X'540001');
INSERT INTO "moves" VALUES(9,13,'reveal',85,45,X'550001');
INSERT INTO "moves" VALUES(9,14,'reveal',86,49,X'560003');
INSERT INTO "moves" VALUES(11,1,'reveal',144,0,X'6D0007000F003E007C00E0');
INSERT INTO "moves" VALUES(11,2,'resign',NULL,4,X'');
INSERT INTO "moves" VALUES(14,1,'reveal',10,0,X'0000E31C');
INSERT INTO "moves" VALUES(14,2,'flag',3,0,X'');
INSERT INTO "moves" VALUES(14,3,'question',13,0,X'');
INSERT INTO "moves" VALUES(14,4,'resign',NULL,10,X'');
INSERT INTO "moves" VALUES(15,1,'reveal',44,0,X'0D000F3CF6D8E38F3BFEF803');
INSERT INTO "moves" VALUES(15,2,'reveal',2,8,X'020001');
INSERT INTO "moves" VALUES(15,3,'reveal',4,11,X'040001');
INSERT INTO "moves" VALUES(15,4,'reveal',6,15,X'060001');
INSERT INTO "moves" VALUES(15,5,'reveal',7,18,X'070001');
INSERT INTO "moves" VALUES(15,6,'reveal',12,21,X'0C0001');
INSERT INTO "moves" VALUES(15,7,'reveal',17,24,X'110001');
INSERT INTO "moves" VALUES(15,8,'reveal',32,27,X'200001');
INSERT INTO "moves" VALUES(15,9,'reveal',37,30,X'250001');
INSERT INTO "moves" VALUES(15,10,'reveal',47,33,X'2F0001');
INSERT INTO "moves" VALUES(15,11,'reveal',67,36,X'430001');
INSERT INTO "moves" VALUES(15,12,'reveal',87,39,X'570001');
INSERT INTO "moves" VALUES(15,13,'reveal',0,46,X'0000030C');
INSERT INTO "moves" VALUES(15,14,'reveal',21,59,X'150001');
INSERT INTO "moves" VALUES(15,15,'reveal',28,62,X'1C0001');
INSERT INTO "moves" VALUES(15,16,'reveal',38,66,X'260001');
INSERT INTO "moves" VALUES(15,17,'reveal',48,69,X'300001');
INSERT INTO "moves" VALUES(15,18,'reveal',58,72,X'3A0001');
INSERT INTO "moves" VALUES(15,19,'reveal',68,76,X'440001');
INSERT INTO "moves" VALUES(15,20,'reveal',78,79,X'4E0001');
INSERT INTO "moves" VALUES(15,21,'reveal',88,82,X'580001');
INSERT INTO "moves" VALUES(15,22,'reveal',18,89,X'120001');
INSERT INTO "moves" VALUES(16,1,'reveal',44,0,X'0D000F3CF6D8E38F3BFEF803');
INSERT INTO "moves" VALUES(16,2,'resign',NULL,3,X'');
CREATE TABLE players (
	id TEXT NOT NULL, 
	name TEXT, 
	folded_name TEXT, 
	bot BOOLEAN NOT NULL, 
	created_at BIGINT NOT NULL, public BOOLEAN DEFAULT 0 NOT NULL, banned BOOLEAN DEFAULT 0 NOT NULL, issuer TEXT, subject TEXT, deleted_at BIGINT, 
	CONSTRAINT pk_players PRIMARY KEY (id), 
	CONSTRAINT uq_players_folded_name UNIQUE (folded_name)
)
 WITHOUT ROWID

;
INSERT INTO "players" VALUES('325DzdgT6gwsXZYDB5wJRQ',NULL,NULL,0,1798543486910,0,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('aO70dJLjy8vigXTFK00cgQ','Zoë 地雷','zoë 地雷',0,1798543486892,1,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('jYi2PEK6sDL-AzYJEp7OwA','bot','bot',1,1798543486904,0,0,NULL,NULL,NULL);
CREATE TABLE puzzles (
	id TEXT NOT NULL, 
	player_id TEXT, 
	theme TEXT NOT NULL, 
	from_game BOOLEAN NOT NULL, 
	mines SMALLINT NOT NULL, 
	board TEXT NOT NULL, 
	solution TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	answer SMALLINT, 
	CONSTRAINT pk_puzzles PRIMARY KEY (id), 
	CONSTRAINT fk_puzzles_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "puzzles" VALUES('MFi59MMwKJux0_32egPVIg','aO70dJLjy8vigXTFK00cgQ','single',0,10,'*********
*********
*********
*********
*********
**1113*31
**1001*10
*21001110
*10000000','[[[4,1],[4,2],[4,3],[4,5],[5,1],[5,6],[6,0]],[[4,1],0.0,"single",[[5,2],[7,2]],{"clue":{"number":1,"row":5,"col":2},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null]]',1798543489656,1798543489777,41);
INSERT INTO "puzzles" VALUES('KJ_IfWSCTOWj8p3xLwGDhg','aO70dJLjy8vigXTFK00cgQ','1-1',0,10,'*********
1122*****
111#*****
#112*****
1101*****
0001*****
0001*****
0001*****
0001*****','[[[0,2],[3,4],[6,4]],[[0,2],0.0,"pair",[[1,0],[1,1]],{"safe_side":{"number":1,"row":1,"col":1},"mine_side":{"number":1,"row":1,"col":0},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",false,null]]',1798543489671,1798543489792,2);
INSERT INTO "puzzles" VALUES('FiWEi2K_EvKn-L40L7M54Q','aO70dJLjy8vigXTFK00cgQ','1-2-1',0,10,'*********
*********
*********
*********
*********
*****2121
*****1000
*****1000
*****1000','[[[4,5],[4,7],[6,4]],[[4,7],0.0,"pair",[[5,6],[5,7],[5,8]],{"kind":"along_a_wall"},"1-2-1",false,null]]',1798543489691,1798543489804,47);
INSERT INTO "puzzles" VALUES('8IcshRZyuU1iPxD0R9DpUg','aO70dJLjy8vigXTFK00cgQ','reduction',0,10,'****10000
****10000
****10000
****10000
****21100
****2#100
****32200
****2#221
*********','[[[2,3],[5,3],[8,3],[8,4],[8,5],[8,7]],[[8,7],0.0,"pair",[[6,5],[7,6],[7,7],[7,8]],{"kind":"along_a_wall"},"1-2-1",true,null]]',1798543489701,1798543489816,87);
INSERT INTO "puzzles" VALUES('K0ISlWlC7xeFSyTz2w2B_w','aO70dJLjy8vigXTFK00cgQ','mine_count',0,14,'**1001221
**1112##1
*322#2232
**#21101#
**3200011
12#211111
0113#22#3
0002#22##
000111122','[[[0,0],[0,1],[3,1],[4,0]],[[0,0],0.0,"mine_count",[[1,2],[2,1],[2,2],[4,2]],{"left":3,"known":11,"needs_too_many":true,"kind":"mines_left"},null,false,null]]',1798543489715,1798543489830,0);
INSERT INTO "puzzles" VALUES('kYekwkVyZzgqoEPGlBKo-Q','aO70dJLjy8vigXTFK00cgQ','enumeration',0,14,'*********
*********
****2****
*****111*
******1*2
*****22**
******211
******200
******100','[[[2,6],[2,7],[2,8]],[[2,6],0.0,"enumeration",[[3,7],[4,8],[6,7]],{"numbers":[1,2,1],"kind":"contradiction"},null,false,null]]',1798543489743,1798543489849,26);
INSERT INTO "puzzles" VALUES('skmIvMYs23gWPOpdhoLANg','aO70dJLjy8vigXTFK00cgQ','guess',0,14,'*****1111
******2**
****3#211
**3*42100
112##1011
11233112#
#22#102#3
2#21102#2
111000111','[[[0,4],[1,3]],[[0,4],0.047619047619047616,"guess",[],{"merit":"wins_most","kind":"best_guess"},null,false,0.9523809523809523]]',1798543489763,1798543489862,4);
INSERT INTO "puzzles" VALUES('wA1qOQnBZ8iBvSfKc4JGLQ','325DzdgT6gwsXZYDB5wJRQ','pair',0,10,'******100
******210
******#10
******210
******200
******200
****1*210
*****2#10
*****2110','[[[2,5],[3,5],[5,3],[5,4],[6,3],[6,5],[7,3],[7,4]],[[5,3],0.0,"pair",[[5,6],[6,4]],{"safe_side":{"number":1,"row":6,"col":4},"mine_side":{"number":2,"row":5,"col":6},"unshared_cells":1,"mines_elsewhere":0,"kind":"safe_by_overlap"},null,false,null]]',1798543489904,1798543489936,26);
INSERT INTO "puzzles" VALUES('XROVsMuP_YRbGYt0p9sprw',NULL,'reduction',1,2,'01#*
012*
001*','[[[0,3]],[[0,3],0.0,"pair",[[0,1],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":1,"row":2,"col":2},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null]]',1798543489917,1798543489917,NULL);
INSERT INTO "puzzles" VALUES('qm6CqcQJnYa1j_khosWaGQ','jYi2PEK6sDL-AzYJEp7OwA','single',0,10,'***100000
***200000
***200111
1211001**
0000001**
0111001**
01*1002**
0111002**
0000001**','[[[0,2],[2,1],[3,8],[4,7],[5,7],[8,7]],[[0,2],0.0,"single",[[0,3],[2,3]],{"clue":{"number":1,"row":0,"col":3},"witnesses":[2],"overlap":null,"kind":"satisfied_clue"},null,false,null]]',1798543489925,1798543489925,NULL);
CREATE TABLE results (
	"key" INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	game_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	no_guess BOOLEAN NOT NULL, 
	first_click TEXT NOT NULL, 
	won BOOLEAN NOT NULL, 
	ranked_ms BIGINT, 
	bbbv SMALLINT NOT NULL, 
	finished_at BIGINT NOT NULL, league SMALLINT DEFAULT '0' NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY ("key"), 
	CONSTRAINT fk_results_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES(1,'aO70dJLjy8vigXTFK00cgQ','5F-ZCR3sDlVEZjEmiOqPLw','intermediate',0,'safe',0,NULL,52,1798543489022,0);
INSERT INTO "results" VALUES(2,'aO70dJLjy8vigXTFK00cgQ','DEM0utailQfj-c6HvlUyqg','beginner',1,'opening',1,62,11,1798543489118,0);
INSERT INTO "results" VALUES(3,'aO70dJLjy8vigXTFK00cgQ','_eX4yn6_r21_Ty4h39Vg8A','beginner',1,'opening',1,47,10,1798543489172,0);
INSERT INTO "results" VALUES(4,'jYi2PEK6sDL-AzYJEp7OwA','BVd_v1SvEKkGMpQ2Blcw9A','beginner',1,'opening',1,55,15,1798543489233,1);
INSERT INTO "results" VALUES(5,'325DzdgT6gwsXZYDB5wJRQ','lmwybFGri1h4yon3gR9OAQ','beginner',1,'opening',1,49,10,1798543489288,2);
INSERT INTO "results" VALUES(6,'aO70dJLjy8vigXTFK00cgQ','OI7JZ4BvaTSFCyDoe8bivw','intermediate',1,'opening',0,NULL,63,1798543489333,0);
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	player_id TEXT NOT NULL, created_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tokens" VALUES('4388aa16d8b94234afe0be2231b66f0d46b2a0925603c20d6104341c96368b63','aO70dJLjy8vigXTFK00cgQ',1798543486923);
INSERT INTO "tokens" VALUES('8bd53f73eb7a66f562012a3cf03e649d8993bd727261266a7951930aebf86211','325DzdgT6gwsXZYDB5wJRQ',1798543486910);
INSERT INTO "tokens" VALUES('b3027ec0b08e6fa4219bffc69f7df2c7f03fde2de56c9e19b69137c305685e58','jYi2PEK6sDL-AzYJEp7OwA',1798543486904);
INSERT INTO "tokens" VALUES('df350a99d52c408e02d98adf6794a242e1faf8d2f690aad4656b789baf9bcd24','aO70dJLjy8vigXTFK00cgQ',1798543486892);
CREATE TABLE training (
	player_id TEXT NOT NULL, 
	theme TEXT NOT NULL, 
	attempts BIGINT NOT NULL, 
	solved BIGINT NOT NULL, 
	recent SMALLINT NOT NULL, 
	last_answer BIGINT NOT NULL, 
	CONSTRAINT pk_training PRIMARY KEY (player_id, theme), 
	CONSTRAINT fk_training_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "training" VALUES('325DzdgT6gwsXZYDB5wJRQ','pair',1,0,0,1);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','1-1',1,1,1,2);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','1-2-1',1,1,1,3);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','enumeration',1,1,1,6);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','guess',1,1,1,7);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','mine_count',1,1,1,5);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','reduction',1,1,1,4);
INSERT INTO "training" VALUES('aO70dJLjy8vigXTFK00cgQ','single',1,1,1,1);
CREATE INDEX ix_tokens_player ON tokens (player_id);
CREATE INDEX ix_games_player ON games (player_id, "key") WHERE player_id IS NOT NULL;
CREATE INDEX ix_results_player ON results (player_id, "key");
CREATE INDEX ix_bests_player ON bests (player_id);
CREATE UNIQUE INDEX ix_players_identity ON players (issuer, subject) WHERE subject IS NOT NULL;
CREATE INDEX ix_players_age ON players (created_at, id);
CREATE INDEX ix_games_listed ON games (listing, status, "key") WHERE listing IS NOT NULL;
CREATE INDEX ix_results_ranked_wins ON results (preset, no_guess, first_click, league, finished_at, player_id, ranked_ms, "key") WHERE ranked_ms IS NOT NULL;
CREATE INDEX ix_bests_rank ON bests (preset, no_guess, first_click, league, ranked_ms, finished_at, result_key);
CREATE INDEX ix_challenges_host ON challenges (host_id, "key");
CREATE INDEX ix_challenges_unlisted ON challenges (closes_at) WHERE listed_to IS NOT NULL;
CREATE INDEX ix_entrants_player ON entrants (player_id, challenge_key);
CREATE INDEX ix_entrants_rank ON entrants (challenge_key, division, time_ms, sequence);
CREATE INDEX ix_players_deleted ON players (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX ix_puzzles_player ON puzzles (player_id, created_at, id) WHERE player_id IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',17);
INSERT INTO "sqlite_sequence" VALUES('challenges',1);
COMMIT;
