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
INSERT INTO "abandoned" VALUES('_JQA9t57lqxOe1_b7oTZAg','intermediate',1,'opening',1);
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
INSERT INTO "bests" VALUES('beginner',1,'opening','_JQA9t57lqxOe1_b7oTZAg',24,1798544966856,3,0);
INSERT INTO "bests" VALUES('beginner',1,'opening','M1vSvakpcNRutIiN_GX07g',151,1798544967011,4,1);
INSERT INTO "bests" VALUES('beginner',1,'opening','uMaiaYyydSLmBvASjky-HQ',53,1798544967067,5,2);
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
INSERT INTO "challenges" VALUES(1,'vY4aJ0-GzTYtK1WhL-E56g','race','_JQA9t57lqxOe1_b7oTZAg',NULL,9,9,10,1,NULL,44,X'00001100058100840020000080',600000,1798544967144,1798544967227,1,7,NULL,3);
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
INSERT INTO "entrants" VALUES(1,'M1vSvakpcNRutIiN_GX07g',NULL,1,100000000000000000,2,'resigned',71);
INSERT INTO "entrants" VALUES(1,'_JQA9t57lqxOe1_b7oTZAg','6eCsSSMO4tnD-dESjv_RWg',0,70,4,'won',0);
INSERT INTO "entrants" VALUES(1,'uMaiaYyydSLmBvASjky-HQ','9TcHmA8bSGBUhgaEbcUPBA',0,100000000000000000,1,'resigned',33);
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
	openings SMALLINT, senders TEXT, idle_clicks BIGINT, listing TEXT, no_guess BOOLEAN DEFAULT 0 NOT NULL, replayed BOOLEAN DEFAULT 0 NOT NULL, disqualified BOOLEAN DEFAULT 0 NOT NULL, difficulty TEXT, challenge_id TEXT, kind TEXT DEFAULT 'classic' NOT NULL, lives SMALLINT DEFAULT '1' NOT NULL, forgiving BOOLEAN DEFAULT 0 NOT NULL, members TEXT, invitation TEXT, 
	CONSTRAINT uq_games_id UNIQUE (id), 
	CONSTRAINT fk_games_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "games" VALUES(1,'-xkyOfx5C84_o-6DiWu3cg',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544965139,X'02000108','anonymous',1798544965158,0,'ready',1,X'',X'020001',X'',1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(2,'fFiNP2l0CJvKp3FFm6yd9w','uMaiaYyydSLmBvASjky-HQ',0,3,4,2,'unprotected',0,NULL,NULL,1,1798544965150,X'02000108','layout',1798544966738,1575,'paused',5,X'0000E31C',X'030001',X'0D0001',3,1,4,1798544965163,NULL,NULL,NULL,NULL,0,NULL,0,0,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(3,'3KnN19uhjtimZ3MTVBm6Ww',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544965155,X'02000108','anonymous',1798544966743,1576,'lost',4,X'0000E71C',X'030001',X'0D0001',4,0,NULL,1798544965167,3,1,1,NULL,0,NULL,0,0,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(4,'soFa2Bpabw0i0jw1G3rhrw',NULL,0,16,30,99,'opening',1,NULL,9007199254740991,1,1798544966747,X'0500613208D001800450950210620600850100000280000C66018211A60A4410283004000D0802918469001205000020108000881503280210600540040A84','anonymous',1798544966749,0,'playing',1,X'AF0103000080010000C0',X'',X'',1,0,NULL,1798544966749,NULL,NULL,NULL,'kept:2',1,NULL,0,0,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(5,'lCEbBM-OYBjyGCLZSjyYHQ','_JQA9t57lqxOe1_b7oTZAg',0,16,16,40,'safe',0,NULL,NULL,0,1798544966753,X'050023400240088001240428400040401009004A902228200100001020042204040120',NULL,1798544966761,5,'resigned',2,X'0000030006',X'',X'',1,0,NULL,1798544966756,81,1,11,NULL,1,'intermediate',0,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(7,'2zsgTGW5ftaljbpgCoB1rw','_JQA9t57lqxOe1_b7oTZAg',0,9,9,10,'opening',0,44,NULL,0,1798544966775,X'02005108010600000000404040',NULL,1798544966856,24,'won',8,X'0000BBDCF3C77FFFFDF7DF7EFE',X'',X'',8,0,NULL,1798544966832,8,8,1,NULL,0,'beginner',1,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(8,'nAmg_QINmzQ7L-d4r5f6Fw','M1vSvakpcNRutIiN_GX07g',1,9,9,10,'opening',0,44,NULL,0,1798544966779,X'0500030220040080000550',NULL,1798544967011,151,'won',19,X'00009FBDF75B7FFFED57DF75FF01',X'',X'',19,0,NULL,1798544966860,17,17,3,NULL,8,NULL,1,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(9,'eIwsomgCz91EGjgw1YasIA','uMaiaYyydSLmBvASjky-HQ',0,9,9,10,'opening',0,44,NULL,0,1798544966783,X'02000141200200404010001001',NULL,1798544967067,53,'won',23,X'0000FBF976D77FFFFCB6DF3FFB01',X'',X'',23,0,NULL,1798544967014,17,17,3,NULL,2,NULL,1,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(11,'zb0kCkfminLMnZUWm4TlYQ','_JQA9t57lqxOe1_b7oTZAg',0,16,16,40,'opening',0,144,NULL,0,1798544967091,X'07000180000000240C4048050A010020200080886C016042004000200810119000060C',NULL,1798544967095,2,'resigned',2,X'5B000F001E003C007000E000C0018003',X'',X'',1,0,NULL,1798544967093,59,1,10,NULL,0,'intermediate',1,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(12,'8z7uQpaJB58tntBUj49wVg',NULL,0,9,9,10,'safe',0,NULL,7,1,1798544967098,X'','anonymous',1798544967098,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(13,'XcfWYs8f6Y8JwqKXsP-B0A','M1vSvakpcNRutIiN_GX07g',1,9,9,10,'opening',0,44,NULL,0,1798544967102,X'0300070100020C00020011',NULL,1798544967102,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,0,0,NULL,NULL,'classic',1,0,NULL,NULL);
INSERT INTO "games" VALUES(14,'iPqrC2nn_u307aTU_cvt1g',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798544967110,X'02000108','anonymous',1798544967115,5,'resigned',4,X'0000E31C',X'030001',X'0D0001',3,0,NULL,1798544967110,3,1,1,NULL,0,NULL,0,1,0,NULL,NULL,'special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(15,'6eCsSSMO4tnD-dESjv_RWg','_JQA9t57lqxOe1_b7oTZAg',0,9,9,10,'opening',0,44,NULL,1,1798544967128,X'00001100058100840020000080','challenge',1798544967214,66,'won',29,X'0100F77E79AFBFBDFEEBEFBFBF',X'',X'',29,0,NULL,1798544967148,26,26,2,NULL,1,'beginner',1,0,0,NULL,'vY4aJ0-GzTYtK1WhL-E56g','special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(16,'9TcHmA8bSGBUhgaEbcUPBA','uMaiaYyydSLmBvASjky-HQ',0,9,9,10,'opening',0,44,NULL,1,1798544967135,X'00001100058100840020000080','challenge',1798544967220,3,'resigned',2,X'21000F3CF8E3EFBF3F',X'',X'',1,0,NULL,1798544967217,26,1,2,NULL,0,NULL,1,0,1,NULL,'vY4aJ0-GzTYtK1WhL-E56g','special_board',1,0,NULL,NULL);
INSERT INTO "games" VALUES(18,'k6xhsOK5rrX6COB8hSJpIg','_JQA9t57lqxOe1_b7oTZAg',0,3,4,2,'unprotected',0,NULL,NULL,1,1798544967230,X'02000108','layout',1798544967259,16,'resigned',6,X'0000E71C',X'',X'',2,0,NULL,1798544967243,3,1,1,NULL,2,NULL,0,0,0,NULL,NULL,'coop',2,1,'[{"player_id":"_JQA9t57lqxOe1_b7oTZAg","seat":0,"opened":0,"mines_hit":0,"last_cell":null,"senders":{}},{"player_id":"uMaiaYyydSLmBvASjky-HQ","seat":4,"opened":0,"mines_hit":0,"last_cell":null,"senders":{"kept":2}}]','6a35039adfc92ecf8ab82dd33121107d4b1decf4ba59048fb1fb77ac02a41868');
CREATE TABLE minesweeper_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT minesweeper_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "minesweeper_version" VALUES('0007');
CREATE TABLE moves (
	game_key INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	action TEXT NOT NULL, 
	cell SMALLINT, 
	elapsed_ms BIGINT NOT NULL, 
	opened BLOB NOT NULL, seat INTEGER, 
	CONSTRAINT pk_moves PRIMARY KEY (game_key, version), 
	CONSTRAINT fk_moves_game_key FOREIGN KEY(game_key) REFERENCES games ("key") ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "moves" VALUES(1,1,'flag',2,0,X'',NULL);
INSERT INTO "moves" VALUES(2,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(2,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(2,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(2,4,'hint',NULL,1571,X'',NULL);
INSERT INTO "moves" VALUES(2,5,'pause',NULL,1575,X'',NULL);
INSERT INTO "moves" VALUES(3,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(3,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(3,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(3,4,'reveal',2,1576,X'020001',NULL);
INSERT INTO "moves" VALUES(4,1,'reveal',494,0,X'AF0103000080010000C0',NULL);
INSERT INTO "moves" VALUES(5,1,'reveal',0,0,X'0000030006',NULL);
INSERT INTO "moves" VALUES(5,2,'resign',NULL,5,X'',NULL);
INSERT INTO "moves" VALUES(7,1,'reveal',44,0,X'000003DCF1C77FFFFDF7DF7EF8',NULL);
INSERT INTO "moves" VALUES(7,2,'reveal',3,8,X'030001',NULL);
INSERT INTO "moves" VALUES(7,3,'reveal',4,10,X'040001',NULL);
INSERT INTO "moves" VALUES(7,4,'reveal',5,12,X'050001',NULL);
INSERT INTO "moves" VALUES(7,5,'reveal',7,15,X'070001',NULL);
INSERT INTO "moves" VALUES(7,6,'reveal',17,17,X'110001',NULL);
INSERT INTO "moves" VALUES(7,7,'reveal',82,19,X'520001',NULL);
INSERT INTO "moves" VALUES(7,8,'reveal',81,24,X'510001',NULL);
INSERT INTO "moves" VALUES(8,1,'reveal',44,0,X'0700038C37FEF8C30F3EE08003',NULL);
INSERT INTO "moves" VALUES(8,2,'reveal',13,6,X'0D0001',NULL);
INSERT INTO "moves" VALUES(8,3,'reveal',16,8,X'100001',NULL);
INSERT INTO "moves" VALUES(8,4,'reveal',62,92,X'3E0001',NULL);
INSERT INTO "moves" VALUES(8,5,'reveal',74,95,X'4A0001',NULL);
INSERT INTO "moves" VALUES(8,6,'reveal',85,97,X'550001',NULL);
INSERT INTO "moves" VALUES(8,7,'reveal',0,103,X'00000F1C30',NULL);
INSERT INTO "moves" VALUES(8,8,'reveal',4,111,X'040001',NULL);
INSERT INTO "moves" VALUES(8,9,'reveal',30,119,X'1E0001',NULL);
INSERT INTO "moves" VALUES(8,10,'reveal',40,121,X'280001',NULL);
INSERT INTO "moves" VALUES(8,11,'reveal',50,123,X'320001',NULL);
INSERT INTO "moves" VALUES(8,12,'reveal',60,126,X'3C0001',NULL);
INSERT INTO "moves" VALUES(8,13,'reveal',70,129,X'460001',NULL);
INSERT INTO "moves" VALUES(8,14,'reveal',80,131,X'4700030E',NULL);
INSERT INTO "moves" VALUES(8,15,'reveal',83,137,X'530001',NULL);
INSERT INTO "moves" VALUES(8,16,'reveal',84,140,X'540001',NULL);
INSERT INTO "moves" VALUES(8,17,'reveal',15,146,X'0F0001',NULL);
INSERT INTO "moves" VALUES(8,18,'reveal',41,149,X'290001',NULL);
INSERT INTO "moves" VALUES(8,19,'reveal',51,151,X'330001',NULL);
INSERT INTO "moves" VALUES(9,1,'reveal',44,0,X'140077FCF1C70FFBECB30F',NULL);
INSERT INTO "moves" VALUES(9,2,'reveal',11,5,X'0B0001',NULL);
INSERT INTO "moves" VALUES(9,3,'reveal',12,7,X'0C0001',NULL);
INSERT INTO "moves" VALUES(9,4,'reveal',13,9,X'0D0001',NULL);
INSERT INTO "moves" VALUES(9,5,'reveal',14,11,X'0E0001',NULL);
INSERT INTO "moves" VALUES(9,6,'reveal',15,13,X'0F0001',NULL);
INSERT INTO "moves" VALUES(9,7,'reveal',17,15,X'110001',NULL);
INSERT INTO "moves" VALUES(9,8,'reveal',37,17,X'250001',NULL);
INSERT INTO "moves" VALUES(9,9,'reveal',47,19,X'2F0001',NULL);
INSERT INTO "moves" VALUES(9,10,'reveal',57,21,X'390001',NULL);
INSERT INTO "moves" VALUES(9,11,'reveal',68,23,X'440001',NULL);
INSERT INTO "moves" VALUES(9,12,'reveal',72,25,X'480001',NULL);
INSERT INTO "moves" VALUES(9,13,'reveal',0,30,X'000001',NULL);
INSERT INTO "moves" VALUES(9,14,'reveal',1,32,X'010001',NULL);
INSERT INTO "moves" VALUES(9,15,'reveal',3,34,X'030001',NULL);
INSERT INTO "moves" VALUES(9,16,'reveal',4,36,X'040003',NULL);
INSERT INTO "moves" VALUES(9,17,'reveal',6,40,X'060001',NULL);
INSERT INTO "moves" VALUES(9,18,'reveal',7,41,X'070001',NULL);
INSERT INTO "moves" VALUES(9,19,'reveal',8,43,X'08000104',NULL);
INSERT INTO "moves" VALUES(9,20,'reveal',28,47,X'1C0001',NULL);
INSERT INTO "moves" VALUES(9,21,'reveal',38,49,X'260001',NULL);
INSERT INTO "moves" VALUES(9,22,'reveal',58,51,X'3A0001',NULL);
INSERT INTO "moves" VALUES(9,23,'reveal',88,53,X'580001',NULL);
INSERT INTO "moves" VALUES(11,1,'reveal',144,0,X'5B000F001E003C007000E000C0018003',NULL);
INSERT INTO "moves" VALUES(11,2,'resign',NULL,2,X'',NULL);
INSERT INTO "moves" VALUES(14,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(14,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(14,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(14,4,'resign',NULL,5,X'',NULL);
INSERT INTO "moves" VALUES(15,1,'reveal',44,0,X'21000F3CF8E3EFBF3F',NULL);
INSERT INTO "moves" VALUES(15,2,'reveal',22,5,X'160001',NULL);
INSERT INTO "moves" VALUES(15,3,'reveal',23,7,X'170001',NULL);
INSERT INTO "moves" VALUES(15,4,'reveal',25,9,X'190001',NULL);
INSERT INTO "moves" VALUES(15,5,'reveal',26,11,X'1A0001',NULL);
INSERT INTO "moves" VALUES(15,6,'reveal',27,13,X'1B0001',NULL);
INSERT INTO "moves" VALUES(15,7,'reveal',32,15,X'200001',NULL);
INSERT INTO "moves" VALUES(15,8,'reveal',37,17,X'250001',NULL);
INSERT INTO "moves" VALUES(15,9,'reveal',41,19,X'290001',NULL);
INSERT INTO "moves" VALUES(15,10,'reveal',48,21,X'300001',NULL);
INSERT INTO "moves" VALUES(15,11,'reveal',51,23,X'330001',NULL);
INSERT INTO "moves" VALUES(15,12,'reveal',60,24,X'3C0001',NULL);
INSERT INTO "moves" VALUES(15,13,'reveal',88,27,X'580001',NULL);
INSERT INTO "moves" VALUES(15,14,'reveal',11,31,X'0B0001',NULL);
INSERT INTO "moves" VALUES(15,15,'reveal',12,34,X'0100071810',NULL);
INSERT INTO "moves" VALUES(15,16,'reveal',14,38,X'0E0001',NULL);
INSERT INTO "moves" VALUES(15,17,'reveal',15,39,X'0F0001',NULL);
INSERT INTO "moves" VALUES(15,18,'reveal',17,41,X'110001',NULL);
INSERT INTO "moves" VALUES(15,19,'reveal',28,43,X'1C0001',NULL);
INSERT INTO "moves" VALUES(15,20,'reveal',38,45,X'260001',NULL);
INSERT INTO "moves" VALUES(15,21,'reveal',40,47,X'280001',NULL);
INSERT INTO "moves" VALUES(15,22,'reveal',50,49,X'320001',NULL);
INSERT INTO "moves" VALUES(15,23,'reveal',5,53,X'050001',NULL);
INSERT INTO "moves" VALUES(15,24,'reveal',6,56,X'060001',NULL);
INSERT INTO "moves" VALUES(15,25,'reveal',7,58,X'070001',NULL);
INSERT INTO "moves" VALUES(15,26,'reveal',8,60,X'080001',NULL);
INSERT INTO "moves" VALUES(15,27,'reveal',10,62,X'0A0001',NULL);
INSERT INTO "moves" VALUES(15,28,'reveal',20,64,X'140001',NULL);
INSERT INTO "moves" VALUES(15,29,'reveal',30,66,X'1E0001',NULL);
INSERT INTO "moves" VALUES(16,1,'reveal',44,0,X'21000F3CF8E3EFBF3F',NULL);
INSERT INTO "moves" VALUES(16,2,'resign',NULL,3,X'',NULL);
INSERT INTO "moves" VALUES(18,1,'join',NULL,0,X'',1);
INSERT INTO "moves" VALUES(18,2,'reveal',10,0,X'0000E31C',1);
INSERT INTO "moves" VALUES(18,3,'reveal',2,0,X'020001',1);
INSERT INTO "moves" VALUES(18,4,'join',NULL,6,X'',4);
INSERT INTO "moves" VALUES(18,5,'leave',NULL,14,X'',1);
INSERT INTO "moves" VALUES(18,6,'resign',NULL,16,X'',0);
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
INSERT INTO "players" VALUES('M1vSvakpcNRutIiN_GX07g','bot','bot',1,1798544965114,0,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('_JQA9t57lqxOe1_b7oTZAg','Zoë 地雷','zoë 地雷',0,1798544965103,1,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('uMaiaYyydSLmBvASjky-HQ',NULL,NULL,0,1798544965118,0,0,NULL,NULL,NULL);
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
INSERT INTO "puzzles" VALUES('E8GLCflA2y1W4jZQ9lCjVA','_JQA9t57lqxOe1_b7oTZAg','single',0,10,'*********
*********
13*****21
011212110
000000000
000001110
000001*10
011101110
01*100000',X'10008102','[[2,3],0.0,"single",[[3,1],[3,2]],{"clue":{"number":1,"row":3,"col":2},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798544967265,1798544967370,23);
INSERT INTO "puzzles" VALUES('iwXn9HSvOtrGpVCo9BlEkg','_JQA9t57lqxOe1_b7oTZAg','1-1',0,10,'*********
*********
111******
012**222#
01#22#122
02221111#
01#100122
0111001#1
000000111',X'0B0007','[[1,2],0.0,"pair",[[2,0],[2,1]],{"safe_side":{"number":1,"row":2,"col":1},"mine_side":{"number":1,"row":2,"col":0},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",false,null,false]',1798544967272,1798544967383,12);
INSERT INTO "puzzles" VALUES('6sMQT8O6PtYbGohEnAFIGw','_JQA9t57lqxOe1_b7oTZAg','1-2-1',0,10,'*********
*********
*********
*********
*********
****2****
*****11**
112111*1*
000001***',X'3900A90C20C0','[[6,2],0.0,"pair",[[7,1],[7,2],[7,3]],{"kind":"along_a_wall"},"1-2-1",false,null,false]',1798544967293,1798544967394,62);
INSERT INTO "puzzles" VALUES('SZ8NV7P0xx4lEqNu4u--Kw','_JQA9t57lqxOe1_b7oTZAg','reduction',0,10,'**#111100
**211#100
**2111111
12#10002#
01110002#
111000011
2#2000011
2#200001#
111000011',X'010001','[[0,1],0.0,"pair",[[0,3],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":2,"row":2,"col":2},"unshared_cells":1,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798544967300,1798544967403,1);
INSERT INTO "puzzles" VALUES('TRPgjw9wLCS_mErKJRizpg','_JQA9t57lqxOe1_b7oTZAg','mine_count',0,14,'**1011100
**213#200
*32#4#200
*****3200
*****#100
****32211
******1**
*****3211
*****#100',X'21000108','[[3,3],0.0,"mine_count",[[1,2],[1,4],[2,1],[2,2],[3,5],[3,6],[5,4],[5,5],[5,7],[7,5],[8,6]],{"left":9,"known":5,"needs_too_many":true,"kind":"mines_left"},null,false,null,false]',1798544967330,1798544967418,33);
INSERT INTO "puzzles" VALUES('khpRrZ-7ol96YAfZUNemVQ','_JQA9t57lqxOe1_b7oTZAg','enumeration',0,14,'***#2001#
***#20011
***211121
***212#4#
**2**2***
11111113#
000000011
000000111
0000001#1',X'0C0001','[[1,2],0.0,"enumeration",[[0,4],[2,3],[3,3],[3,4]],{"numbers":[2,2,2,1],"kind":"contradiction"},null,false,null,false]',1798544967349,1798544967429,12);
INSERT INTO "puzzles" VALUES('hlf14Vq0xDduVnOTEp-0RA','_JQA9t57lqxOe1_b7oTZAg','guess',0,14,'**#100000
*43322100
**#4##100
14#6#4100
02#5#2000
123#21111
2#21101#1
#21000111
110000000',X'0100010008','[[2,0],0.3333333333333333,"guess",[],{"merit":"wins_most","kind":"best_guess"},null,false,0.6666666666666666,false]',1798544967358,1798544967439,20);
INSERT INTO "puzzles" VALUES('cyxMMktXZ27IUFORPI1zrA','uMaiaYyydSLmBvASjky-HQ','pair',0,10,'***100011
***21001#
**2#10011
*1*211110
***212#10
******210
******211
*****1***
*****1***',X'14000304300006300005','[[2,0],0.0,"pair",[[3,1],[3,3]],{"safe_side":{"number":1,"row":3,"col":1},"mine_side":{"number":2,"row":3,"col":3},"unshared_cells":1,"mines_elsewhere":0,"kind":"safe_by_overlap"},null,false,null,false]',1798544967447,1798544967469,18);
INSERT INTO "puzzles" VALUES('1C9pnlQg00faFcwxMYPPVw',NULL,'reduction',1,2,'01#*
012*
001*',X'030001','[[0,3],0.0,"pair",[[0,1],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":1,"row":2,"col":2},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798544967455,1798544967455,NULL);
INSERT INTO "puzzles" VALUES('3DUIjxwzEkWq0EltYEGDIA','M1vSvakpcNRutIiN_GX07g','single',0,10,'*********
112**1121
002**1000
0012*1000
000111000
000000000
000011211
00002****
00002****',X'01005F208000000000000028','[[1,4],0.0,"single",[[2,5],[4,3]],{"clue":{"number":1,"row":2,"col":5},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798544967461,1798544967461,NULL);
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
INSERT INTO "results" VALUES(1,'_JQA9t57lqxOe1_b7oTZAg','lCEbBM-OYBjyGCLZSjyYHQ','intermediate',0,'safe',0,NULL,81,1798544966761,0);
INSERT INTO "results" VALUES(2,'_JQA9t57lqxOe1_b7oTZAg','IJMo7TrzIXoAJnF12s6Kuw','beginner',1,'opening',1,41,14,1798544966826,0);
INSERT INTO "results" VALUES(3,'_JQA9t57lqxOe1_b7oTZAg','2zsgTGW5ftaljbpgCoB1rw','beginner',1,'opening',1,24,8,1798544966856,0);
INSERT INTO "results" VALUES(4,'M1vSvakpcNRutIiN_GX07g','nAmg_QINmzQ7L-d4r5f6Fw','beginner',1,'opening',1,151,17,1798544967011,1);
INSERT INTO "results" VALUES(5,'uMaiaYyydSLmBvASjky-HQ','eIwsomgCz91EGjgw1YasIA','beginner',1,'opening',1,53,17,1798544967067,2);
INSERT INTO "results" VALUES(6,'_JQA9t57lqxOe1_b7oTZAg','zb0kCkfminLMnZUWm4TlYQ','intermediate',1,'opening',0,NULL,59,1798544967095,0);
CREATE TABLE seats (
	game_key INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	left_as TEXT, 
	CONSTRAINT pk_seats PRIMARY KEY (game_key, seat), 
	CONSTRAINT fk_seats_game_key FOREIGN KEY(game_key) REFERENCES games ("key") ON DELETE CASCADE, 
	CONSTRAINT fk_seats_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "seats" VALUES(18,1,'M1vSvakpcNRutIiN_GX07g','[{"player_id":"M1vSvakpcNRutIiN_GX07g","seat":1,"opened":8,"mines_hit":1,"last_cell":2,"senders":{"kept":2}}]');
INSERT INTO "seats" VALUES(18,4,'uMaiaYyydSLmBvASjky-HQ',NULL);
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	player_id TEXT NOT NULL, created_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tokens" VALUES('11c032b54f67937940e9dee67a9771ed59aab3b8203caa4a4f9318a55738e22c','_JQA9t57lqxOe1_b7oTZAg',1798544965131);
INSERT INTO "tokens" VALUES('c735a7883ad120a46a78ad45d8be8a90c735015f7462c0da4927abe663e895bf','M1vSvakpcNRutIiN_GX07g',1798544965114);
INSERT INTO "tokens" VALUES('ed0ccdb4ff32a405be6c715206ecb867ac216dc07e47b1ba8f8c4cd7f28f69f1','_JQA9t57lqxOe1_b7oTZAg',1798544965103);
INSERT INTO "tokens" VALUES('f09ed3b09248026b695a17fc592ac425928326b803edc55299be59210983c171','uMaiaYyydSLmBvASjky-HQ',1798544965118);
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
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','1-1',1,1,1,2);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','1-2-1',1,1,1,3);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','enumeration',1,1,1,6);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','guess',1,1,1,7);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','mine_count',1,1,1,5);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','reduction',1,1,1,4);
INSERT INTO "training" VALUES('_JQA9t57lqxOe1_b7oTZAg','single',1,1,1,1);
INSERT INTO "training" VALUES('uMaiaYyydSLmBvASjky-HQ','pair',1,0,0,1);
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
CREATE UNIQUE INDEX ix_seats_player ON seats (player_id, game_key);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',18);
INSERT INTO "sqlite_sequence" VALUES('challenges',1);
COMMIT;
