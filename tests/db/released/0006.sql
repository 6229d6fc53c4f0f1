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
INSERT INTO "abandoned" VALUES('X1YefoPtP0tOO6ZrLcmylQ','intermediate',1,'opening',1);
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
INSERT INTO "bests" VALUES('beginner',1,'opening','X1YefoPtP0tOO6ZrLcmylQ',29,1798544587743,2,0);
INSERT INTO "bests" VALUES('beginner',1,'opening','znJ2k_pPV6aYMH5wUXRhbg',72,1798544587890,4,1);
INSERT INTO "bests" VALUES('beginner',1,'opening','3QCEURdPSChYcoNzTN_5kw',88,1798544587981,5,2);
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
INSERT INTO "challenges" VALUES(1,'UfFEhi94H55X3zjcbpC8cw','race','X1YefoPtP0tOO6ZrLcmylQ',NULL,9,9,10,1,NULL,44,X'000009404080200000804220',600000,1798544588161,1798544588305,1,7,NULL,3);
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
INSERT INTO "entrants" VALUES(1,'3QCEURdPSChYcoNzTN_5kw','jOsbE6wYsVaBAU8fr_kbzA',0,100000000000000000,1,'resigned',52);
INSERT INTO "entrants" VALUES(1,'X1YefoPtP0tOO6ZrLcmylQ','gZLvzIGn7DQpsIGkpIXqiQ',0,129,4,'won',0);
INSERT INTO "entrants" VALUES(1,'znJ2k_pPV6aYMH5wUXRhbg',NULL,1,100000000000000000,2,'resigned',71);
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
INSERT INTO "games" VALUES(1,'GvDW7TvZeZG_zZ1kCri98g',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544586241,X'02000108','anonymous',1798544586255,0,'ready',1,X'',X'020001',X'',1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(2,'rFbZtRhR7KGEOU1nVyd4IA','3QCEURdPSChYcoNzTN_5kw',0,3,4,2,'unprotected',0,NULL,NULL,1,1798544586249,X'02000108','layout',1798544587657,1399,'paused',5,X'0000E31C',X'030001',X'0D0001',3,1,4,1798544586258,NULL,NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(3,'81SZqQ79NrVHlSF63v8m-w',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544586252,X'02000108','anonymous',1798544587662,1402,'lost',4,X'0000E71C',X'030001',X'0D0001',4,0,NULL,1798544586260,3,1,1,NULL,0,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(4,'uZYh86MclwK-zywybCWv_A',NULL,0,16,30,99,'opening',1,NULL,9007199254740991,1,1798544587666,X'0500613208D001800450950210620600850100000280000C66018211A60A4410283004000D0802918469001205000020108000881503280210600540040A84','anonymous',1798544587669,0,'playing',1,X'AF0103000080010000C0',X'',X'',1,0,NULL,1798544587669,NULL,NULL,NULL,'kept:2',1,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(5,'F_vpbMRhY03nPPPVx7gn7g','X1YefoPtP0tOO6ZrLcmylQ',0,16,16,40,'safe',0,NULL,NULL,0,1798544587674,X'070005140100405460010401820010402482842024081004150500284030',NULL,1798544587682,6,'resigned',2,X'000001',X'',X'',1,0,NULL,1798544587676,69,1,6,NULL,1,'intermediate',0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(7,'iw93gMF3BSh2fEVGk1ljLg','X1YefoPtP0tOO6ZrLcmylQ',0,9,9,10,'opening',0,44,NULL,0,1798544587699,X'0300210C040040080000020108',NULL,1798544587814,66,'won',20,X'0000F79CD7DF7FBDFDF7CF77BF01',X'',X'',20,0,NULL,1798544587748,14,14,4,NULL,5,'beginner',1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(8,'k3H2KvJItbARG3WG7sdh3w','znJ2k_pPV6aYMH5wUXRhbg',1,9,9,10,'opening',0,44,NULL,0,1798544587706,X'0800410046400000048202',NULL,1798544587890,72,'won',22,X'0000FFBCF7993FFFFDF35D7DFF01',X'',X'',22,0,NULL,1798544587818,14,14,3,NULL,3,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(9,'mb006y8Ta_KG9ll8COMH5Q','3QCEURdPSChYcoNzTN_5kw',0,9,9,10,'opening',0,44,NULL,0,1798544587711,X'000001300003000000410112',NULL,1798544587981,88,'won',19,X'0100FFE67BEEBFFF7E5BEFB6FF',X'',X'',19,0,NULL,1798544587893,14,14,2,NULL,21,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(11,'lWWjOguVK62oExlk3NfVvw','X1YefoPtP0tOO6ZrLcmylQ',0,16,16,40,'opening',0,144,NULL,0,1798544588010,X'0000498028102004008000C80140000000240020500840888048040010A120048008C440',NULL,1798544588016,3,'resigned',2,X'0C0007001E003C007000E000F801FE03FC07FC00F803F007800F000E001C',X'',X'',1,0,NULL,1798544588013,49,1,7,NULL,0,'intermediate',1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(12,'4FBW_y78NJxXYa0uC8i6iA',NULL,0,9,9,10,'safe',0,NULL,7,1,1798544588020,X'','anonymous',1798544588020,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL);
INSERT INTO "games" VALUES(13,'TQCQl1itALl_8quxDyR8Ag','znJ2k_pPV6aYMH5wUXRhbg',1,9,9,10,'opening',0,44,NULL,0,1798544588024,X'01000180010008000000800199',NULL,1798544588024,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,0,0,NULL,NULL);
INSERT INTO "games" VALUES(14,'EufpceCV6nwvlR9Z2goKSA',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544588118,X'02000108','anonymous',1798544588124,6,'resigned',4,X'0000E31C',X'030001',X'0D0001',3,0,NULL,1798544588118,3,1,1,NULL,0,NULL,0,1,0,NULL,NULL);
INSERT INTO "games" VALUES(15,'gZLvzIGn7DQpsIGkpIXqiQ','X1YefoPtP0tOO6ZrLcmylQ',0,9,9,10,'opening',0,44,NULL,1,1798544588140,X'000009404080200000804220','challenge',1798544588290,123,'won',31,X'0100FBDEDBAFAFFFFEBBCEAFFF',X'',X'',31,0,NULL,1798544588167,21,21,5,NULL,10,'beginner',1,0,0,NULL,'UfFEhi94H55X3zjcbpC8cw');
INSERT INTO "games" VALUES(16,'jOsbE6wYsVaBAU8fr_kbzA','3QCEURdPSChYcoNzTN_5kw',0,9,9,10,'opening',0,44,NULL,1,1798544588149,X'000009404080200000804220','challenge',1798544588297,2,'resigned',2,X'17000F3EF8E003',X'',X'',1,0,NULL,1798544588295,21,1,5,NULL,0,NULL,1,0,1,NULL,'UfFEhi94H55X3zjcbpC8cw');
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
INSERT INTO "moves" VALUES(2,4,'hint',NULL,1395,X'');
INSERT INTO "moves" VALUES(2,5,'pause',NULL,1399,X'');
INSERT INTO "moves" VALUES(3,1,'reveal',10,0,X'0000E31C');
INSERT INTO "moves" VALUES(3,2,'flag',3,0,X'');
INSERT INTO "moves" VALUES(3,3,'question',13,0,X'');
INSERT INTO "moves" VALUES(3,4,'reveal',2,1402,X'020001');
INSERT INTO "moves" VALUES(4,1,'reveal',494,0,X'AF0103000080010000C0');
INSERT INTO "moves" VALUES(5,1,'reveal',0,0,X'000001');
INSERT INTO "moves" VALUES(5,2,'resign',NULL,6,X'');
INSERT INTO "moves" VALUES(7,1,'reveal',44,0,X'16000F3CF0F0C30F1F7C');
INSERT INTO "moves" VALUES(7,2,'reveal',11,8,X'0B0001');
INSERT INTO "moves" VALUES(7,3,'reveal',12,11,X'0C0001');
INSERT INTO "moves" VALUES(7,4,'reveal',15,14,X'0F0001');
INSERT INTO "moves" VALUES(7,5,'reveal',16,17,X'05000738E080030C30');
INSERT INTO "moves" VALUES(7,6,'reveal',31,22,X'1F0001');
INSERT INTO "moves" VALUES(7,7,'reveal',40,26,X'280001');
INSERT INTO "moves" VALUES(7,8,'reveal',56,28,X'380001');
INSERT INTO "moves" VALUES(7,9,'reveal',66,31,X'420001');
INSERT INTO "moves" VALUES(7,10,'reveal',76,33,X'4C0001');
INSERT INTO "moves" VALUES(7,11,'reveal',85,36,X'550001');
INSERT INTO "moves" VALUES(7,12,'reveal',0,41,X'00000704');
INSERT INTO "moves" VALUES(7,13,'reveal',4,48,X'040001');
INSERT INTO "moves" VALUES(7,14,'reveal',20,53,X'140001');
INSERT INTO "moves" VALUES(7,15,'reveal',30,55,X'1E0001');
INSERT INTO "moves" VALUES(7,16,'reveal',67,57,X'430001');
INSERT INTO "moves" VALUES(7,17,'reveal',77,59,X'4D0001');
INSERT INTO "moves" VALUES(7,18,'reveal',78,61,X'4E0001');
INSERT INTO "moves" VALUES(7,19,'reveal',87,64,X'570001');
INSERT INTO "moves" VALUES(7,20,'reveal',88,66,X'580001');
INSERT INTO "moves" VALUES(8,1,'reveal',44,0,X'00000F3CF0813FFFFCF301');
INSERT INTO "moves" VALUES(8,2,'reveal',4,6,X'040001');
INSERT INTO "moves" VALUES(8,3,'reveal',15,9,X'0F0001');
INSERT INTO "moves" VALUES(8,4,'reveal',27,12,X'1B0001');
INSERT INTO "moves" VALUES(8,5,'reveal',28,15,X'1C0001');
INSERT INTO "moves" VALUES(8,6,'reveal',48,18,X'300001');
INSERT INTO "moves" VALUES(8,7,'reveal',66,20,X'420001');
INSERT INTO "moves" VALUES(8,8,'reveal',67,23,X'430001');
INSERT INTO "moves" VALUES(8,9,'reveal',68,27,X'440001');
INSERT INTO "moves" VALUES(8,10,'reveal',70,30,X'460001');
INSERT INTO "moves" VALUES(8,11,'reveal',72,32,X'480001');
INSERT INTO "moves" VALUES(8,12,'reveal',74,35,X'4A0001');
INSERT INTO "moves" VALUES(8,13,'reveal',75,38,X'4B0001');
INSERT INTO "moves" VALUES(8,14,'reveal',5,45,X'050001');
INSERT INTO "moves" VALUES(8,15,'reveal',6,49,X'0600030C');
INSERT INTO "moves" VALUES(8,16,'reveal',18,56,X'120001');
INSERT INTO "moves" VALUES(8,17,'reveal',76,58,X'4C0001');
INSERT INTO "moves" VALUES(8,18,'reveal',77,61,X'4D00830F');
INSERT INTO "moves" VALUES(8,19,'reveal',80,65,X'500001');
INSERT INTO "moves" VALUES(8,20,'reveal',81,67,X'510001');
INSERT INTO "moves" VALUES(8,21,'reveal',82,69,X'520001');
INSERT INTO "moves" VALUES(8,22,'reveal',83,72,X'530001');
INSERT INTO "moves" VALUES(9,1,'reveal',44,0,X'0A00033CF0C30F3F0C70C001');
INSERT INTO "moves" VALUES(9,2,'reveal',2,6,X'020001');
INSERT INTO "moves" VALUES(9,3,'reveal',14,9,X'0E0001');
INSERT INTO "moves" VALUES(9,4,'reveal',26,12,X'1A0001');
INSERT INTO "moves" VALUES(9,5,'reveal',36,15,X'240001');
INSERT INTO "moves" VALUES(9,6,'reveal',46,17,X'2E0001');
INSERT INTO "moves" VALUES(9,7,'reveal',63,19,X'3F0001');
INSERT INTO "moves" VALUES(9,8,'reveal',65,22,X'410001');
INSERT INTO "moves" VALUES(9,9,'reveal',66,24,X'420001');
INSERT INTO "moves" VALUES(9,10,'reveal',1,30,X'010001');
INSERT INTO "moves" VALUES(9,11,'reveal',3,32,X'030001');
INSERT INTO "moves" VALUES(9,12,'reveal',4,34,X'040001');
INSERT INTO "moves" VALUES(9,13,'reveal',5,36,X'05000F3CC000030C30C000030C');
INSERT INTO "moves" VALUES(9,14,'reveal',74,69,X'4A0001');
INSERT INTO "moves" VALUES(9,15,'reveal',83,74,X'530001');
INSERT INTO "moves" VALUES(9,16,'reveal',84,76,X'540001');
INSERT INTO "moves" VALUES(9,17,'reveal',85,78,X'550001');
INSERT INTO "moves" VALUES(9,18,'reveal',86,80,X'560001');
INSERT INTO "moves" VALUES(9,19,'reveal',75,88,X'4B0001');
INSERT INTO "moves" VALUES(11,1,'reveal',144,0,X'0C0007001E003C007000E000F801FE03FC07FC00F803F007800F000E001C');
INSERT INTO "moves" VALUES(11,2,'resign',NULL,3,X'');
INSERT INTO "moves" VALUES(14,1,'reveal',10,0,X'0000E31C');
INSERT INTO "moves" VALUES(14,2,'flag',3,0,X'');
INSERT INTO "moves" VALUES(14,3,'question',13,0,X'');
INSERT INTO "moves" VALUES(14,4,'resign',NULL,6,X'');
INSERT INTO "moves" VALUES(15,1,'reveal',44,0,X'17000F3EF8E003');
INSERT INTO "moves" VALUES(15,2,'reveal',12,9,X'0C0001');
INSERT INTO "moves" VALUES(15,3,'reveal',13,13,X'0D0001');
INSERT INTO "moves" VALUES(15,4,'reveal',15,16,X'0F0001');
INSERT INTO "moves" VALUES(15,5,'reveal',16,19,X'05000F38C0');
INSERT INTO "moves" VALUES(15,6,'reveal',21,25,X'150001');
INSERT INTO "moves" VALUES(15,7,'reveal',41,31,X'290001');
INSERT INTO "moves" VALUES(15,8,'reveal',47,34,X'2F0001');
INSERT INTO "moves" VALUES(15,9,'reveal',51,39,X'2800010C70');
INSERT INTO "moves" VALUES(15,10,'reveal',57,43,X'300001061C');
INSERT INTO "moves" VALUES(15,11,'reveal',64,51,X'400001');
INSERT INTO "moves" VALUES(15,12,'reveal',1,65,X'010001');
INSERT INTO "moves" VALUES(15,13,'reveal',4,69,X'040001');
INSERT INTO "moves" VALUES(15,14,'reveal',10,72,X'0A0001');
INSERT INTO "moves" VALUES(15,15,'reveal',11,74,X'0B0001');
INSERT INTO "moves" VALUES(15,16,'reveal',20,76,X'140001');
INSERT INTO "moves" VALUES(15,17,'reveal',30,79,X'1E0001');
INSERT INTO "moves" VALUES(15,18,'reveal',38,81,X'260001');
INSERT INTO "moves" VALUES(15,19,'reveal',71,83,X'470001');
INSERT INTO "moves" VALUES(15,20,'reveal',72,86,X'480001');
INSERT INTO "moves" VALUES(15,21,'reveal',73,88,X'490001');
INSERT INTO "moves" VALUES(15,22,'reveal',74,90,X'4A0001');
INSERT INTO "moves" VALUES(15,23,'reveal',75,93,X'4B0001');
INSERT INTO "moves" VALUES(15,24,'reveal',76,95,X'4C0001');
INSERT INTO "moves" VALUES(15,25,'reveal',78,97,X'4E0001');
INSERT INTO "moves" VALUES(15,26,'reveal',2,102,X'020001');
INSERT INTO "moves" VALUES(15,27,'reveal',80,105,X'500001');
INSERT INTO "moves" VALUES(15,28,'reveal',81,107,X'510001');
INSERT INTO "moves" VALUES(15,29,'reveal',82,109,X'52001F');
INSERT INTO "moves" VALUES(15,30,'reveal',87,121,X'570001');
INSERT INTO "moves" VALUES(15,31,'reveal',88,123,X'580001');
INSERT INTO "moves" VALUES(16,1,'reveal',44,0,X'17000F3EF8E003');
INSERT INTO "moves" VALUES(16,2,'resign',NULL,2,X'');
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
INSERT INTO "players" VALUES('3QCEURdPSChYcoNzTN_5kw',NULL,NULL,0,1798544586228,0,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('X1YefoPtP0tOO6ZrLcmylQ','Zoë 地雷','zoë 地雷',0,1798544586218,1,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('znJ2k_pPV6aYMH5wUXRhbg','bot','bot',1,1798544586225,0,0,NULL,NULL,NULL);
CREATE TABLE puzzles (
	id TEXT NOT NULL, 
	player_id TEXT, 
	theme TEXT NOT NULL, 
	from_game BOOLEAN NOT NULL, 
	mines SMALLINT NOT NULL, 
	board TEXT NOT NULL, 
	right_cells BLOB NOT NULL, 
	advice TEXT NOT NULL, 
	created_at BIGINT NOT NULL, 
	updated_at BIGINT NOT NULL, 
	answer SMALLINT, 
	CONSTRAINT pk_puzzles PRIMARY KEY (id), 
	CONSTRAINT fk_puzzles_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "puzzles" VALUES('ydlMEyczILcI7D9AptPl9g','X1YefoPtP0tOO6ZrLcmylQ','single',0,10,'*********
*********
*****212*
**111102*
**100001*
*2100002*
*1000001*
110000011
000000000',X'150007040A2020','[[2,1],0.0,"single",[[3,2],[5,2]],{"clue":{"number":1,"row":3,"col":2},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null]',1798544588313,1798544588414,21);
INSERT INTO "puzzles" VALUES('tXRt9MLsZcdEuE7YU_WTvA','X1YefoPtP0tOO6ZrLcmylQ','1-1',0,10,'*********
*********
*********
******211
*****1100
******210
******#10
*****3431
*********',X'1A000101041040000144','[[2,6],0.0,"pair",[[3,7],[3,8]],{"safe_side":{"number":1,"row":3,"col":7},"mine_side":{"number":1,"row":3,"col":8},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",false,null]',1798544588327,1798544588430,26);
INSERT INTO "puzzles" VALUES('Ye8RXE9hvhPAvGcuPpqNXg','X1YefoPtP0tOO6ZrLcmylQ','1-2-1',0,10,'*********
1111*****
0002*****
0001*****
1111*****
*********
*********
*********
*********',X'00001D000001001074','[[2,4],0.0,"pair",[[1,3],[2,3],[3,3]],{"kind":"along_a_wall"},"1-2-1",false,null]',1798544588337,1798544588443,24);
INSERT INTO "puzzles" VALUES('i-pqsZ9WbQvMzXere_4L1g','X1YefoPtP0tOO6ZrLcmylQ','reduction',0,10,'*********
*********
*********
*********
*********
**2#2122#
**2110011
**2100000
**#100000',X'2B002B','[[4,6],0.0,"pair",[[5,5],[5,6],[5,7],[6,7]],{"kind":"along_a_wall"},"1-2-1",true,null]',1798544588345,1798544588456,46);
INSERT INTO "puzzles" VALUES('PqaAQ8bYThSiaZV6N6SdEA','X1YefoPtP0tOO6ZrLcmylQ','mine_count',0,14,'***1113**
****2****
#4##2245*
#32211###
2210013#3
1#1000111
111000000
000000000
000000000',X'00000701','[[0,0],0.0,"mine_count",[[0,4],[2,1],[2,7]],{"left":3,"known":11,"needs_too_many":true,"kind":"mines_left"},null,false,null]',1798544588360,1798544588474,0);
INSERT INTO "puzzles" VALUES('upnGQtYG6oHkQNiD1CSuFQ','X1YefoPtP0tOO6ZrLcmylQ','enumeration',0,14,'*********
*********
*********
*********
*******21
*******21
***3##3#1
****32211
****10000',X'240001','[[3,6],0.0,"enumeration",[[4,7],[4,8],[5,7]],{"numbers":[2,1,2],"kind":"contradiction"},null,false,null]',1798544588383,1798544588486,36);
INSERT INTO "puzzles" VALUES('g7Ub5j33lTSJhLlVCSjxsA','X1YefoPtP0tOO6ZrLcmylQ','guess',0,14,'#3##10000
2#3210111
1110002#2
0000002#2
000000111
222221111
##4##11#1
****31111
****10000',X'46000124','[[8,3],0.1111111111111111,"guess",[],{"merit":"wins_most","kind":"best_guess"},null,false,0.5555555555555556]',1798544588399,1798544588498,83);
INSERT INTO "puzzles" VALUES('nx6n1MnQlZqLRRPwClUjpQ','3QCEURdPSChYcoNzTN_5kw','pair',0,10,'*********
*********
*********
**2*1****
1111*****
001******
013******
01#******
012******',X'530001','[[8,3],0.0,"pair",[[5,2],[6,1],[6,2],[8,2]],{"clue":{"number":2,"row":8,"col":2},"witnesses":[1,1,3],"overlap":{"mine_side":{"number":3,"row":6,"col":2},"safe_side":{"number":1,"row":5,"col":2},"shared":1},"kind":"satisfied_clue"},null,false,null]',1798544588512,1798544588543,72);
INSERT INTO "puzzles" VALUES('kKVKdK7hxD2KRgc5TYgWqA',NULL,'reduction',1,2,'01#*
012*
001*',X'030001','[[0,3],0.0,"pair",[[0,1],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":1,"row":2,"col":2},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null]',1798544588524,1798544588524,NULL);
INSERT INTO "puzzles" VALUES('6fqU8VHfLN2oUBiGebpRYg','znJ2k_pPV6aYMH5wUXRhbg','single',0,10,'*100001**
*210002**
**20014**
**2001***
111002***
000001***
000112***
0001*****
0001*****',X'070001208000800000083020','[[0,7],0.0,"single",[[0,6],[2,6]],{"clue":{"number":1,"row":0,"col":6},"witnesses":[4],"overlap":null,"kind":"satisfied_clue"},null,false,null]',1798544588533,1798544588533,NULL);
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
INSERT INTO "results" VALUES(1,'X1YefoPtP0tOO6ZrLcmylQ','F_vpbMRhY03nPPPVx7gn7g','intermediate',0,'safe',0,NULL,69,1798544587682,0);
INSERT INTO "results" VALUES(2,'X1YefoPtP0tOO6ZrLcmylQ','OahLkuJe3kb9LVebDx-1lg','beginner',1,'opening',1,29,7,1798544587743,0);
INSERT INTO "results" VALUES(3,'X1YefoPtP0tOO6ZrLcmylQ','iw93gMF3BSh2fEVGk1ljLg','beginner',1,'opening',1,66,14,1798544587814,0);
INSERT INTO "results" VALUES(4,'znJ2k_pPV6aYMH5wUXRhbg','k3H2KvJItbARG3WG7sdh3w','beginner',1,'opening',1,72,14,1798544587890,1);
INSERT INTO "results" VALUES(5,'3QCEURdPSChYcoNzTN_5kw','mb006y8Ta_KG9ll8COMH5Q','beginner',1,'opening',1,88,14,1798544587981,2);
INSERT INTO "results" VALUES(6,'X1YefoPtP0tOO6ZrLcmylQ','lWWjOguVK62oExlk3NfVvw','intermediate',1,'opening',0,NULL,49,1798544588016,0);
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	player_id TEXT NOT NULL, created_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tokens" VALUES('5117df2cf3f37373f8bbc3dedc4a48fb5af58a7e9f188cb0b92354dae3f0f2ab','3QCEURdPSChYcoNzTN_5kw',1798544586228);
INSERT INTO "tokens" VALUES('7fcc9e1de7da367db51c70a5731a02825b1eed5835343e8b13c1eb98ebfc5bf7','X1YefoPtP0tOO6ZrLcmylQ',1798544586236);
INSERT INTO "tokens" VALUES('a3e98e06d2f17fc823f5cdc244a2cc74b10294fcca99ef6e24ce0a958ba1c6c5','X1YefoPtP0tOO6ZrLcmylQ',1798544586218);
INSERT INTO "tokens" VALUES('e9954c431758abd00964bd161edb757b661a234bbfaf7309f9cdd918c10e9aab','znJ2k_pPV6aYMH5wUXRhbg',1798544586225);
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
INSERT INTO "training" VALUES('3QCEURdPSChYcoNzTN_5kw','pair',1,0,0,1);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','1-1',1,1,1,2);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','1-2-1',1,1,1,3);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','enumeration',1,1,1,6);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','guess',1,1,1,7);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','mine_count',1,1,1,5);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','reduction',1,1,1,4);
INSERT INTO "training" VALUES('X1YefoPtP0tOO6ZrLcmylQ','single',1,1,1,1);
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
