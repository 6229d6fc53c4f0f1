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
INSERT INTO "abandoned" VALUES('EFaMz7AH17DYR5U5EzYsaQ','intermediate',1,'opening',1);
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
INSERT INTO "bests" VALUES('beginner',1,'opening','EFaMz7AH17DYR5U5EzYsaQ',126,1798608075574,3,0);
INSERT INTO "bests" VALUES('beginner',1,'opening','HjxL0jX4mRNwsU1WfQRfBg',72,1798608075651,4,1);
INSERT INTO "bests" VALUES('beginner',1,'opening','lQeL820VTL-C9fX_WbZvGg',11,1798608075668,5,2);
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
	listed_to TEXT, entrant_count INTEGER DEFAULT '0' NOT NULL, stakes TEXT, winner_id TEXT, next_id TEXT, ranked_to TEXT, previous_key BIGINT, 
	CONSTRAINT uq_challenges_id UNIQUE (id), 
	CONSTRAINT uq_challenges_date UNIQUE (date, mines), 
	CONSTRAINT fk_challenges_host_id FOREIGN KEY(host_id) REFERENCES players (id) ON DELETE SET NULL
);
INSERT INTO "challenges" VALUES(1,'GWtRJB8pnihvy8-Cm47puA','race','EFaMz7AH17DYR5U5EzYsaQ',NULL,9,9,10,1,NULL,44,X'020001000023040080901001',600000,1798608075819,1798608076023,1,8,NULL,3,NULL,NULL,'Ko3l86bhxADsW-OGu5iIHg',NULL,NULL);
INSERT INTO "challenges" VALUES(2,'Ko3l86bhxADsW-OGu5iIHg','race','lQeL820VTL-C9fX_WbZvGg',NULL,9,9,10,1,NULL,44,X'00002101200030000101000280',600000,NULL,1798694476040,0,0,'',0,NULL,NULL,NULL,NULL,1);
INSERT INTO "challenges" VALUES(3,'HNgGWKKYHAvgBod2GrKy7Q','daily',NULL,'2026-12-30',9,9,10,1,NULL,44,X'1000150040050000041A',86400000,1798588800000,1798675200000,0,2,'',1,NULL,NULL,NULL,'',NULL);
INSERT INTO "challenges" VALUES(4,'7eLc9nCBwXDXz4Jyqkezyg','match',NULL,NULL,9,9,10,1,NULL,44,X'0200430201000010808810',600000,1798608081281,1798608081371,1,5,NULL,2,NULL,'EFaMz7AH17DYR5U5EzYsaQ',NULL,NULL,NULL);
CREATE TABLE entrants (
	challenge_key INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	game_id TEXT, 
	division SMALLINT NOT NULL, 
	time_ms BIGINT NOT NULL, 
	sequence BIGINT NOT NULL, 
	outcome TEXT, 
	safe_left SMALLINT, fouls TEXT, final_rank INTEGER, rating INTEGER, rating_change INTEGER, 
	CONSTRAINT pk_entrants PRIMARY KEY (challenge_key, player_id), 
	CONSTRAINT fk_entrants_challenge_key FOREIGN KEY(challenge_key) REFERENCES challenges ("key"), 
	CONSTRAINT fk_entrants_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "entrants" VALUES(1,'EFaMz7AH17DYR5U5EzYsaQ','s1b0mT8TDBuAzIiFb3L87w',0,176,4,'won',0,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(1,'HjxL0jX4mRNwsU1WfQRfBg',NULL,1,100000000000000000,2,'resigned',71,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(1,'lQeL820VTL-C9fX_WbZvGg','t-1P68Tic0GLUexSmmOL-Q',0,100000000000000000,1,'resigned',42,'batched',NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(3,'lQeL820VTL-C9fX_WbZvGg','QHmlyy_-ngvpYm2aXTH72w',0,150,1,'won',0,NULL,NULL,NULL,NULL);
INSERT INTO "entrants" VALUES(4,'EFaMz7AH17DYR5U5EzYsaQ','y_F7TrBfa_152SVy0nFi-Q',0,88,2,'won',0,NULL,NULL,1500,106);
INSERT INTO "entrants" VALUES(4,'lQeL820VTL-C9fX_WbZvGg','blcPCeIEbIrypDUV9THmGw',0,100000000000000000,0,'resigned',11,'batched',NULL,1500,-106);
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
	openings SMALLINT, senders TEXT, idle_clicks BIGINT, listing TEXT, no_guess BOOLEAN DEFAULT 0 NOT NULL, replayed BOOLEAN DEFAULT 0 NOT NULL, difficulty TEXT, challenge_id TEXT, kind TEXT DEFAULT 'classic' NOT NULL, lives SMALLINT DEFAULT '1' NOT NULL, forgiving BOOLEAN DEFAULT 0 NOT NULL, members TEXT, invitation TEXT, fouls TEXT, 
	CONSTRAINT uq_games_id UNIQUE (id), 
	CONSTRAINT fk_games_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "games" VALUES(1,'Fh3uyDmBwKEZea95siD9Iw',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798608073292,X'02000108','anonymous',1798608073312,0,'ready',1,X'',X'020001',X'',1,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(2,'cR9Q_4N71-uhY7pbGpNwTw','lQeL820VTL-C9fX_WbZvGg',0,3,4,2,'unprotected',0,NULL,NULL,1,1798608073302,X'02000108','layout',1798608075140,1823,'paused',5,X'0000E31C',X'030001',X'0D0001',3,1,4,1798608073317,NULL,NULL,NULL,NULL,0,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(3,'nX8e6f8X1st3IyqHv-UuGQ',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798608073308,X'02000108','anonymous',1798608075147,1826,'lost',4,X'0000E71C',X'030001',X'0D0001',4,0,NULL,1798608073321,3,1,1,NULL,0,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(4,'9gVD20B0pVRR_ovJW_av3g',NULL,0,16,30,99,'opening',1,NULL,9007199254740991,1,1798608075154,X'0500613208D001800450950210620600850100000280000C66018211A60A4410283004000D0802918469001205000020108000881503280210600540040A84','anonymous',1798608075159,0,'playing',1,X'AF0103000080010000C0',X'',X'',1,0,NULL,1798608075159,NULL,NULL,NULL,'kept:2',1,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(5,'dJlrVoJ0UEWTPhNqezDerw','EFaMz7AH17DYR5U5EzYsaQ',0,16,16,40,'safe',0,NULL,NULL,0,1798608075166,X'090001880000005000006123100010080081800119C000000859802610048080004221',NULL,1798608075184,14,'resigned',2,X'000007000E001C00180030',X'',X'',1,0,NULL,1798608075170,74,1,8,NULL,1,'intermediate',0,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(7,'UcY5R8e0hUJ-am1WMU2qoA','EFaMz7AH17DYR5U5EzYsaQ',0,9,9,10,'opening',0,44,NULL,0,1798608075215,X'02000388401000000000008908',NULL,1798608075574,126,'won',21,X'0000F3DDF59E7FFFFDF7DF5BDD01',X'',X'',21,0,NULL,1798608075448,17,17,3,NULL,3,'beginner',1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(8,'JarsTgpxOSWY4vV9tGpOig','HjxL0jX4mRNwsU1WfQRfBg',1,9,9,10,'opening',0,44,NULL,0,1798608075226,X'0600918000000004001C000804',NULL,1798608075651,72,'won',17,X'0000BFD9D7DF7FFFFCF7D87FFD',X'',X'',17,0,NULL,1798608075579,13,13,3,NULL,1,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(9,'s7cvNcUCaB2BiF8Dy5OvGg','lQeL820VTL-C9fX_WbZvGg',0,9,9,10,'opening',0,44,NULL,0,1798608075252,X'06000100000000114000818007',NULL,1798608075668,11,'won',3,X'0000BFFDF7DF7FBFF9E79F5F1F',X'',X'',3,0,NULL,1798608075657,3,3,1,NULL,0,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(11,'GmkDTh-YwJR5e_hOXMu6Dg','EFaMz7AH17DYR5U5EzYsaQ',0,16,16,40,'opening',0,144,NULL,0,1798608075705,X'05000940040040080C130624020000018000680004010004402121802052040400082802',NULL,1798608075713,4,'resigned',2,X'280007001E007C00F81FC03FE07FC07F80FF00FF01C0038003000F001E0038',X'',X'',1,0,NULL,1798608075709,81,1,6,NULL,0,'intermediate',1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(12,'zE2Dp-v_DZeiB_M3dDekAA',NULL,0,9,9,10,'safe',0,NULL,7,1,1798608075720,X'','anonymous',1798608075720,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(13,'wgy7gJeOpikkGGqBlnaUPg','HjxL0jX4mRNwsU1WfQRfBg',1,9,9,10,'opening',0,44,NULL,0,1798608075727,X'020001AB840000000040000020',NULL,1798608075727,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,0,NULL,NULL,'classic',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(14,'DSCHExCiUB-xKlZ9r5uCXQ',NULL,0,3,4,2,'unprotected',0,NULL,NULL,1,1798608075746,X'02000108','anonymous',1798608075757,11,'resigned',4,X'0000E31C',X'030001',X'0D0001',3,0,NULL,1798608075746,3,1,1,NULL,0,NULL,0,1,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(15,'s1b0mT8TDBuAzIiFb3L87w','EFaMz7AH17DYR5U5EzYsaQ',0,9,9,10,'opening',0,44,NULL,1,1798608075785,X'020001000023040080901001','challenge',1798608075995,169,'won',33,X'0000FBFDF7536FFFFDB59D7BFF01',X'',X'',33,0,NULL,1798608075826,18,18,5,NULL,4,'beginner',1,0,NULL,'GWtRJB8pnihvy8-Cm47puA','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(16,'t-1P68Tic0GLUexSmmOL-Q','lQeL820VTL-C9fX_WbZvGg',0,9,9,10,'opening',0,44,NULL,1,1798608075800,X'020001000023040080901001','challenge',1798608076008,6,'resigned',2,X'03003FFE78E081071E',X'',X'',1,0,NULL,1798608076002,18,1,5,NULL,0,NULL,1,0,NULL,'GWtRJB8pnihvy8-Cm47puA','special_board',1,0,NULL,NULL,'batched');
INSERT INTO "games" VALUES(18,'QHmlyy_-ngvpYm2aXTH72w','lQeL820VTL-C9fX_WbZvGg',0,9,9,10,'opening',0,44,NULL,1,1798608076069,X'1000150040050000041A','challenge',1798608076225,150,'won',21,X'0000FFFDE2DF3FFAFDF7DB65FF01',X'',X'',21,0,NULL,1798608076075,15,15,3,NULL,8,NULL,1,0,NULL,'HNgGWKKYHAvgBod2GrKy7Q','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(19,'7K-OXXGps3KNTFPVigRh7g','lQeL820VTL-C9fX_WbZvGg',0,9,9,10,'opening',0,44,NULL,1,1798608076236,X'020001000023040080901001','replayed',1798608076236,0,'ready',0,X'',X'',X'',0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,1,1,NULL,NULL,'special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(20,'blcPCeIEbIrypDUV9THmGw','lQeL820VTL-C9fX_WbZvGg',0,9,9,10,'opening',0,44,NULL,1,1798608076281,X'0200430201000010808810','challenge',1798608081379,64,'resigned',2,X'04000F3FFFFCF3C30FDCF9E71F',X'',X'',1,0,NULL,1798608081315,9,1,2,NULL,0,NULL,1,0,NULL,'7eLc9nCBwXDXz4Jyqkezyg','special_board',1,0,NULL,NULL,'batched');
INSERT INTO "games" VALUES(21,'y_F7TrBfa_152SVy0nFi-Q','EFaMz7AH17DYR5U5EzYsaQ',0,9,9,10,'opening',0,44,NULL,1,1798608076281,X'0200430201000010808810','challenge',1798608081369,50,'won',10,X'0000F3F4F3DF7FBFFDD59D7FFF01',X'',X'',10,0,NULL,1798608081319,9,9,2,NULL,2,'beginner',1,0,NULL,'7eLc9nCBwXDXz4Jyqkezyg','special_board',1,0,NULL,NULL,NULL);
INSERT INTO "games" VALUES(22,'Fq4dnazSB1G6ew-H3fdawA','EFaMz7AH17DYR5U5EzYsaQ',0,3,4,2,'unprotected',0,NULL,NULL,1,1798608081395,X'02000108','layout',1798608081444,26,'resigned',6,X'0000E71C',X'',X'',2,0,NULL,1798608081418,3,1,1,NULL,2,NULL,0,0,NULL,NULL,'coop',2,1,'[{"player_id":"EFaMz7AH17DYR5U5EzYsaQ","seat":0,"opened":0,"mines_hit":0,"last_cell":null,"senders":{}},{"player_id":"lQeL820VTL-C9fX_WbZvGg","seat":4,"opened":0,"mines_hit":0,"last_cell":null,"senders":{"kept":2}}]','28ab5be0818dcea7be1f839705393593df34b8b604dbd9ced413c44d6e936e69',NULL);
CREATE TABLE minesweeper_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT minesweeper_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "minesweeper_version" VALUES('0008');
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
INSERT INTO "moves" VALUES(2,4,'hint',NULL,1814,X'',NULL);
INSERT INTO "moves" VALUES(2,5,'pause',NULL,1823,X'',NULL);
INSERT INTO "moves" VALUES(3,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(3,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(3,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(3,4,'reveal',2,1826,X'020001',NULL);
INSERT INTO "moves" VALUES(4,1,'reveal',494,0,X'AF0103000080010000C0',NULL);
INSERT INTO "moves" VALUES(5,1,'reveal',0,0,X'000007000E001C00180030',NULL);
INSERT INTO "moves" VALUES(5,2,'resign',NULL,14,X'',NULL);
INSERT INTO "moves" VALUES(7,1,'reveal',44,0,X'1500F7FCFBEFBFFF1E',NULL);
INSERT INTO "moves" VALUES(7,2,'reveal',10,10,X'0000030C10',NULL);
INSERT INTO "moves" VALUES(7,3,'reveal',12,21,X'0C0001',NULL);
INSERT INTO "moves" VALUES(7,4,'reveal',14,26,X'0E0001',NULL);
INSERT INTO "moves" VALUES(7,5,'reveal',15,34,X'0F0001',NULL);
INSERT INTO "moves" VALUES(7,6,'reveal',16,41,X'100001',NULL);
INSERT INTO "moves" VALUES(7,7,'reveal',18,48,X'120001',NULL);
INSERT INTO "moves" VALUES(7,8,'reveal',75,60,X'4B0001',NULL);
INSERT INTO "moves" VALUES(7,9,'reveal',76,66,X'4C0001',NULL);
INSERT INTO "moves" VALUES(7,10,'reveal',78,72,X'4E0001',NULL);
INSERT INTO "moves" VALUES(7,11,'reveal',80,76,X'500001',NULL);
INSERT INTO "moves" VALUES(7,12,'reveal',82,81,X'520001',NULL);
INSERT INTO "moves" VALUES(7,13,'reveal',83,85,X'530001',NULL);
INSERT INTO "moves" VALUES(7,14,'reveal',84,90,X'540001',NULL);
INSERT INTO "moves" VALUES(7,15,'reveal',4,99,X'040001',NULL);
INSERT INTO "moves" VALUES(7,16,'reveal',5,104,X'050003',NULL);
INSERT INTO "moves" VALUES(7,17,'reveal',7,110,X'070001',NULL);
INSERT INTO "moves" VALUES(7,18,'reveal',8,114,X'080001',NULL);
INSERT INTO "moves" VALUES(7,19,'reveal',86,118,X'560001',NULL);
INSERT INTO "moves" VALUES(7,20,'reveal',87,122,X'570001',NULL);
INSERT INTO "moves" VALUES(7,21,'reveal',88,126,X'580001',NULL);
INSERT INTO "moves" VALUES(8,1,'reveal',44,0,X'0700838FBFFFFEF9E78107',NULL);
INSERT INTO "moves" VALUES(8,2,'reveal',3,10,X'030001',NULL);
INSERT INTO "moves" VALUES(8,3,'reveal',4,16,X'040001',NULL);
INSERT INTO "moves" VALUES(8,4,'reveal',5,21,X'050001',NULL);
INSERT INTO "moves" VALUES(8,5,'reveal',11,26,X'0B0001',NULL);
INSERT INTO "moves" VALUES(8,6,'reveal',12,30,X'0C0001',NULL);
INSERT INTO "moves" VALUES(8,7,'reveal',20,33,X'140001',NULL);
INSERT INTO "moves" VALUES(8,8,'reveal',58,37,X'3A0001',NULL);
INSERT INTO "moves" VALUES(8,9,'reveal',67,41,X'430001',NULL);
INSERT INTO "moves" VALUES(8,10,'reveal',68,43,X'44000106',NULL);
INSERT INTO "moves" VALUES(8,11,'reveal',74,46,X'4A0001',NULL);
INSERT INTO "moves" VALUES(8,12,'reveal',80,49,X'500001',NULL);
INSERT INTO "moves" VALUES(8,13,'reveal',82,52,X'520001',NULL);
INSERT INTO "moves" VALUES(8,14,'reveal',83,54,X'4B00031F',NULL);
INSERT INTO "moves" VALUES(8,15,'reveal',0,65,X'000001',NULL);
INSERT INTO "moves" VALUES(8,16,'reveal',1,69,X'010001',NULL);
INSERT INTO "moves" VALUES(8,17,'reveal',2,72,X'020001',NULL);
INSERT INTO "moves" VALUES(9,1,'reveal',44,0,X'0000BFFDF7DF7FBFF9E79F1F1E',NULL);
INSERT INTO "moves" VALUES(9,2,'reveal',78,7,X'4E0001',NULL);
INSERT INTO "moves" VALUES(9,3,'reveal',80,11,X'500001',NULL);
INSERT INTO "moves" VALUES(11,1,'reveal',144,0,X'280007001E007C00F81FC03FE07FC07F80FF00FF01C0038003000F001E0038',NULL);
INSERT INTO "moves" VALUES(11,2,'resign',NULL,4,X'',NULL);
INSERT INTO "moves" VALUES(14,1,'reveal',10,0,X'0000E31C',NULL);
INSERT INTO "moves" VALUES(14,2,'flag',3,0,X'',NULL);
INSERT INTO "moves" VALUES(14,3,'question',13,0,X'',NULL);
INSERT INTO "moves" VALUES(14,4,'resign',NULL,11,X'',NULL);
INSERT INTO "moves" VALUES(15,1,'reveal',44,0,X'03003FFE78E081071E',NULL);
INSERT INTO "moves" VALUES(15,2,'reveal',1,8,X'010001',NULL);
INSERT INTO "moves" VALUES(15,3,'reveal',11,12,X'0B0001',NULL);
INSERT INTO "moves" VALUES(15,4,'reveal',21,16,X'150001',NULL);
INSERT INTO "moves" VALUES(15,5,'reveal',28,19,X'1C0001',NULL);
INSERT INTO "moves" VALUES(15,6,'reveal',41,23,X'290001',NULL);
INSERT INTO "moves" VALUES(15,7,'reveal',46,26,X'2E0001',NULL);
INSERT INTO "moves" VALUES(15,8,'reveal',51,29,X'330001',NULL);
INSERT INTO "moves" VALUES(15,9,'reveal',56,32,X'380001',NULL);
INSERT INTO "moves" VALUES(15,10,'reveal',0,39,X'0000010410',NULL);
INSERT INTO "moves" VALUES(15,11,'reveal',30,49,X'1E0001',NULL);
INSERT INTO "moves" VALUES(15,12,'reveal',37,52,X'250001',NULL);
INSERT INTO "moves" VALUES(15,13,'reveal',38,56,X'260001',NULL);
INSERT INTO "moves" VALUES(15,14,'reveal',40,59,X'280001',NULL);
INSERT INTO "moves" VALUES(15,15,'reveal',50,63,X'3200010C',NULL);
INSERT INTO "moves" VALUES(15,16,'reveal',47,71,X'2F0001',NULL);
INSERT INTO "moves" VALUES(15,17,'reveal',48,75,X'300001',NULL);
INSERT INTO "moves" VALUES(15,18,'reveal',63,82,X'3F0001',NULL);
INSERT INTO "moves" VALUES(15,19,'reveal',64,87,X'400001',NULL);
INSERT INTO "moves" VALUES(15,20,'reveal',66,91,X'420001',NULL);
INSERT INTO "moves" VALUES(15,21,'reveal',67,95,X'430001',NULL);
INSERT INTO "moves" VALUES(15,22,'reveal',72,99,X'480001',NULL);
INSERT INTO "moves" VALUES(15,23,'reveal',58,110,X'3A0001',NULL);
INSERT INTO "moves" VALUES(15,24,'reveal',68,116,X'440001',NULL);
INSERT INTO "moves" VALUES(15,25,'reveal',71,122,X'470001',NULL);
INSERT INTO "moves" VALUES(15,26,'reveal',73,128,X'490001',NULL);
INSERT INTO "moves" VALUES(15,27,'reveal',75,132,X'4B0001',NULL);
INSERT INTO "moves" VALUES(15,28,'reveal',76,138,X'4C0001',NULL);
INSERT INTO "moves" VALUES(15,29,'reveal',77,142,X'4D00030F',NULL);
INSERT INTO "moves" VALUES(15,30,'reveal',80,151,X'500001',NULL);
INSERT INTO "moves" VALUES(15,31,'reveal',81,155,X'510001',NULL);
INSERT INTO "moves" VALUES(15,32,'reveal',82,160,X'520003',NULL);
INSERT INTO "moves" VALUES(15,33,'reveal',84,169,X'540001',NULL);
INSERT INTO "moves" VALUES(16,1,'reveal',44,0,X'03003FFE78E081071E',NULL);
INSERT INTO "moves" VALUES(16,2,'resign',NULL,6,X'',NULL);
INSERT INTO "moves" VALUES(18,1,'reveal',44,0,X'00003FFCE08F3FF8E08303',NULL);
INSERT INTO "moves" VALUES(18,2,'reveal',6,13,X'060001',NULL);
INSERT INTO "moves" VALUES(18,3,'reveal',17,18,X'110001',NULL);
INSERT INTO "moves" VALUES(18,4,'reveal',28,25,X'1C0001',NULL);
INSERT INTO "moves" VALUES(18,5,'reveal',30,30,X'1E0001',NULL);
INSERT INTO "moves" VALUES(18,6,'reveal',41,35,X'290001',NULL);
INSERT INTO "moves" VALUES(18,7,'reveal',48,39,X'300001',NULL);
INSERT INTO "moves" VALUES(18,8,'reveal',52,44,X'340001',NULL);
INSERT INTO "moves" VALUES(18,9,'reveal',58,49,X'3A0001061860',NULL);
INSERT INTO "moves" VALUES(18,10,'reveal',62,53,X'3E0001',NULL);
INSERT INTO "moves" VALUES(18,11,'reveal',72,65,X'480001',NULL);
INSERT INTO "moves" VALUES(18,12,'reveal',7,74,X'070001',NULL);
INSERT INTO "moves" VALUES(18,13,'reveal',8,78,X'080001',NULL);
INSERT INTO "moves" VALUES(18,14,'reveal',50,82,X'320001',NULL);
INSERT INTO "moves" VALUES(18,15,'reveal',51,88,X'330001',NULL);
INSERT INTO "moves" VALUES(18,16,'reveal',60,94,X'3C00030C70',NULL);
INSERT INTO "moves" VALUES(18,17,'reveal',74,118,X'4A0001',NULL);
INSERT INTO "moves" VALUES(18,18,'reveal',83,136,X'530001',NULL);
INSERT INTO "moves" VALUES(18,19,'reveal',84,141,X'540001',NULL);
INSERT INTO "moves" VALUES(18,20,'reveal',85,145,X'550001',NULL);
INSERT INTO "moves" VALUES(18,21,'reveal',86,150,X'560001',NULL);
INSERT INTO "moves" VALUES(20,1,'reveal',44,0,X'04000F3FFFFCF3C30FDCF9E71F',NULL);
INSERT INTO "moves" VALUES(20,2,'resign',NULL,64,X'',NULL);
INSERT INTO "moves" VALUES(21,1,'reveal',44,0,X'04000F3FFFFCF3C30FDCF9E71F',NULL);
INSERT INTO "moves" VALUES(21,2,'reveal',0,7,X'000001',NULL);
INSERT INTO "moves" VALUES(21,3,'reveal',1,11,X'010001',NULL);
INSERT INTO "moves" VALUES(21,4,'reveal',10,16,X'0A0001',NULL);
INSERT INTO "moves" VALUES(21,5,'reveal',28,21,X'1C0001',NULL);
INSERT INTO "moves" VALUES(21,6,'reveal',38,24,X'26000106',NULL);
INSERT INTO "moves" VALUES(21,7,'reveal',56,34,X'380001',NULL);
INSERT INTO "moves" VALUES(21,8,'reveal',58,37,X'3A0001',NULL);
INSERT INTO "moves" VALUES(21,9,'reveal',60,40,X'3C0001',NULL);
INSERT INTO "moves" VALUES(21,10,'reveal',80,50,X'500001',NULL);
INSERT INTO "moves" VALUES(22,1,'join',NULL,0,X'',1);
INSERT INTO "moves" VALUES(22,2,'reveal',10,0,X'0000E31C',1);
INSERT INTO "moves" VALUES(22,3,'reveal',2,0,X'020001',1);
INSERT INTO "moves" VALUES(22,4,'join',NULL,13,X'',4);
INSERT INTO "moves" VALUES(22,5,'leave',NULL,22,X'',1);
INSERT INTO "moves" VALUES(22,6,'resign',NULL,26,X'',0);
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
INSERT INTO "players" VALUES('EFaMz7AH17DYR5U5EzYsaQ','Zoë 地雷','zoë 地雷',0,1798608073252,1,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('HjxL0jX4mRNwsU1WfQRfBg','bot','bot',1,1798608073264,0,0,NULL,NULL,NULL);
INSERT INTO "players" VALUES('lQeL820VTL-C9fX_WbZvGg',NULL,NULL,0,1798608073270,0,0,NULL,NULL,NULL);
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
INSERT INTO "puzzles" VALUES('6HcwX1SxSXVPfUpnzSHyBA','EFaMz7AH17DYR5U5EzYsaQ','single',0,10,'**1000000
**2100000
12*101110
011101*21
000001***
000011***
00001****
01111****
01*******',X'2E0001041020E0','[[4,6],0.0,"single",[[2,5],[3,5]],{"clue":{"number":1,"row":3,"col":5},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798608081457,1798608081576,46);
INSERT INTO "puzzles" VALUES('2t-uoGtQ-B2KmT1j_6yIwA','EFaMz7AH17DYR5U5EzYsaQ','1-1',0,10,'*********
*********
*********
*********
*********
**1*3*211
***121100
****1*111
****1****',X'2E00010001040001','[[4,6],0.0,"pair",[[5,7],[5,8]],{"safe_side":{"number":1,"row":5,"col":7},"mine_side":{"number":1,"row":5,"col":8},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",false,null,false]',1798608081467,1798608081594,46);
INSERT INTO "puzzles" VALUES('12hF33lL6qxV3NOPNYt7Kw','EFaMz7AH17DYR5U5EzYsaQ','1-2-1',0,10,'*********
*********
*********
*********
124#21121
02#421000
02#3#1000
011211000
000000000',X'1E00B5','[[3,7],0.0,"pair",[[4,6],[4,7],[4,8]],{"kind":"along_a_wall"},"1-2-1",false,null,false]',1798608081480,1798608081607,37);
INSERT INTO "puzzles" VALUES('M4V7RpXdoENKqWGnU0EH1A','EFaMz7AH17DYR5U5EzYsaQ','reduction',0,10,'*********
*********
222#*****
#112*****
1112*****
002#*****
002#3****
11212****
1#101****',X'0C0001000000000020','[[1,2],0.0,"pair",[[2,0],[2,1]],{"safe_side":{"number":2,"row":2,"col":1},"mine_side":{"number":2,"row":2,"col":0},"unshared_cells":0,"mines_elsewhere":0,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798608081492,1798608081623,12);
INSERT INTO "puzzles" VALUES('g2BvWrKgaWbj93aWkKVozQ','EFaMz7AH17DYR5U5EzYsaQ','mine_count',0,14,'*********
**2**2***
1111112#3
11100023#
1#10001#3
22100012#
#21011111
2#212#100
112#21100',X'0000812505','[[0,0],0.0,"mine_count",[[1,2],[1,5],[2,8]],{"left":5,"known":9,"needs_too_many":true,"kind":"mines_left"},null,false,null,false]',1798608081519,1798608081643,0);
INSERT INTO "puzzles" VALUES('XP6QT4L4IAQSAIL-LfS08g','EFaMz7AH17DYR5U5EzYsaQ','enumeration',0,14,'*********
*********
*********
**1******
***1*****
****21***
2***211**
*222*2***
*101**2**',X'3E0001','[[6,2],0.0,"enumeration",[[7,1],[7,2],[7,3],[8,1],[8,3]],{"numbers":[2,2,2,1,1],"kind":"contradiction"},null,false,null,false]',1798608081548,1798608081658,62);
INSERT INTO "puzzles" VALUES('i0oNjpXlmXupbww9BUdNAA','EFaMz7AH17DYR5U5EzYsaQ','guess',0,14,'**1001##1
**2101221
12#100000
011100011
11000124#
#10012###
11001#4**
001233***
001##2***',X'0000030400000000000018','[[0,0],0.125,"guess",[],{"merit":"wins_most","kind":"best_guess"},null,false,0.75,false]',1798608081559,1798608081672,0);
INSERT INTO "puzzles" VALUES('JfYjEhUQFxsuTAnWVN_8Kw','lQeL820VTL-C9fX_WbZvGg','pair',0,10,'****1****
23**2****
1#212#3##
112121222
001#10000
001110000
000000000
000011100
00001#100',X'030005','[[0,3],0.0,"pair",[[0,4],[2,4]],{"safe_side":{"number":1,"row":0,"col":4},"mine_side":{"number":2,"row":2,"col":4},"unshared_cells":1,"mines_elsewhere":0,"kind":"safe_by_overlap"},null,false,null,false]',1798608081694,1798608081733,21);
INSERT INTO "puzzles" VALUES('zQZg7HlK74Iv3Rv0y-DJZg',NULL,'reduction',1,2,'01#*
012*
001*',X'030001','[[0,3],0.0,"pair",[[0,1],[1,2],[2,2]],{"safe_side":{"number":2,"row":1,"col":2},"mine_side":{"number":1,"row":2,"col":2},"unshared_cells":0,"mines_elsewhere":1,"kind":"safe_by_overlap"},"1-1",true,null,false]',1798608081711,1798608081711,NULL);
INSERT INTO "puzzles" VALUES('asD6AHkk4b5dfbD61dtK_Q','HjxL0jX4mRNwsU1WfQRfBg','single',0,10,'*********
*********
**1******
12*******
01*******
012******
0022*****
222******
**2******',X'200001084000010408','[[3,2],0.0,"single",[[4,1],[5,1]],{"clue":{"number":1,"row":4,"col":1},"witnesses":[1],"overlap":null,"kind":"satisfied_clue"},null,false,null,false]',1798608081721,1798608081721,NULL);
CREATE TABLE ratings (
	id INTEGER NOT NULL, 
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	rating INTEGER NOT NULL, 
	deviation DOUBLE NOT NULL, 
	matches BIGINT NOT NULL, 
	league SMALLINT NOT NULL, 
	depth INTEGER, 
	CONSTRAINT pk_ratings PRIMARY KEY (id), 
	CONSTRAINT fk_ratings_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES(1,'lQeL820VTL-C9fX_WbZvGg','beginner',1394,3.0216522160205079217e+02,1,2,NULL);
INSERT INTO "ratings" VALUES(2,'EFaMz7AH17DYR5U5EzYsaQ','beginner',1606,3.0216522160205079217e+02,1,0,NULL);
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
INSERT INTO "results" VALUES(1,'EFaMz7AH17DYR5U5EzYsaQ','dJlrVoJ0UEWTPhNqezDerw','intermediate',0,'safe',0,NULL,74,1798608075184,0);
INSERT INTO "results" VALUES(2,'EFaMz7AH17DYR5U5EzYsaQ','ebOlFlnRsekdQt1XnwZC1w','beginner',1,'opening',1,180,16,1798608075438,0);
INSERT INTO "results" VALUES(3,'EFaMz7AH17DYR5U5EzYsaQ','UcY5R8e0hUJ-am1WMU2qoA','beginner',1,'opening',1,126,17,1798608075574,0);
INSERT INTO "results" VALUES(4,'HjxL0jX4mRNwsU1WfQRfBg','JarsTgpxOSWY4vV9tGpOig','beginner',1,'opening',1,72,13,1798608075651,1);
INSERT INTO "results" VALUES(5,'lQeL820VTL-C9fX_WbZvGg','s7cvNcUCaB2BiF8Dy5OvGg','beginner',1,'opening',1,11,3,1798608075668,2);
INSERT INTO "results" VALUES(6,'EFaMz7AH17DYR5U5EzYsaQ','GmkDTh-YwJR5e_hOXMu6Dg','intermediate',1,'opening',0,NULL,81,1798608075713,0);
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
INSERT INTO "seats" VALUES(22,1,'HjxL0jX4mRNwsU1WfQRfBg','[{"player_id":"HjxL0jX4mRNwsU1WfQRfBg","seat":1,"opened":8,"mines_hit":1,"last_cell":2,"senders":{"kept":2}}]');
INSERT INTO "seats" VALUES(22,4,'lQeL820VTL-C9fX_WbZvGg',NULL);
CREATE TABLE tickets (
	player_id TEXT NOT NULL, 
	preset TEXT NOT NULL, 
	protect_flags BOOLEAN NOT NULL, 
	joined_at BIGINT NOT NULL, 
	seen_at BIGINT NOT NULL, 
	challenge_id TEXT, 
	CONSTRAINT pk_tickets PRIMARY KEY (player_id), 
	CONSTRAINT fk_tickets_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tickets" VALUES('EFaMz7AH17DYR5U5EzYsaQ','beginner',0,1798608076281,1798608076281,'7eLc9nCBwXDXz4Jyqkezyg');
INSERT INTO "tickets" VALUES('HjxL0jX4mRNwsU1WfQRfBg','expert',0,1798608081388,1798608081388,NULL);
INSERT INTO "tickets" VALUES('lQeL820VTL-C9fX_WbZvGg','beginner',0,1798608076263,1798608076281,'7eLc9nCBwXDXz4Jyqkezyg');
CREATE TABLE tokens (
	hash TEXT NOT NULL, 
	player_id TEXT NOT NULL, created_at BIGINT, 
	CONSTRAINT pk_tokens PRIMARY KEY (hash), 
	CONSTRAINT fk_tokens_player_id FOREIGN KEY(player_id) REFERENCES players (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "tokens" VALUES('1d05f4abd6943d75b0d6cde38760966149c140fd694e79d8ed1c5c57dccb6d0d','EFaMz7AH17DYR5U5EzYsaQ',1798608073252);
INSERT INTO "tokens" VALUES('6bd4dea43088a74d562e2836cc03292ca84a9fa6911ae21a3db5d421e151d5b7','HjxL0jX4mRNwsU1WfQRfBg',1798608073264);
INSERT INTO "tokens" VALUES('bf878229de6f54705d15b0d2cd82ae6c7b2743eb7dc5c8670f04b314ca2eeef8','EFaMz7AH17DYR5U5EzYsaQ',1798608073284);
INSERT INTO "tokens" VALUES('f18fa0645673391c2a4dcf5ca102c2663ba6117b21db95d9fa76f69475314dfb','lQeL820VTL-C9fX_WbZvGg',1798608073270);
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
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','1-1',1,1,1,2);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','1-2-1',1,1,1,3);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','enumeration',1,1,1,6);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','guess',1,1,1,7);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','mine_count',1,1,1,5);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','reduction',1,1,1,4);
INSERT INTO "training" VALUES('EFaMz7AH17DYR5U5EzYsaQ','single',1,1,1,1);
INSERT INTO "training" VALUES('lQeL820VTL-C9fX_WbZvGg','pair',1,0,0,1);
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
CREATE INDEX ix_challenges_unsettled ON challenges (closes_at) WHERE stakes IS NOT NULL;
CREATE INDEX ix_challenges_unranked ON challenges (closes_at) WHERE ranked_to IS NOT NULL;
CREATE INDEX ix_tickets_seen ON tickets (seen_at);
CREATE UNIQUE INDEX ix_ratings_player ON ratings (player_id, preset);
CREATE INDEX ix_ratings_rank ON ratings (preset, league, depth, id) WHERE depth IS NOT NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',22);
INSERT INTO "sqlite_sequence" VALUES('challenges',4);
COMMIT;
